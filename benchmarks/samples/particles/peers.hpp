// The particles sample without Trine: one particle's work, and the loops on TBB and in CUDA.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define PEER_FUNCTION __host__ __device__ inline
#else
#define PEER_FUNCTION inline
#endif

namespace peers {

struct Box {
  std::int64_t count;
  int cells;
  double time_step;
  double* __restrict x, * __restrict y, * __restrict vx, * __restrict vy;
  int* __restrict bounces;
  const double* __restrict charge, * __restrict mass;
  const double* __restrict potential, * __restrict field_x, * __restrict field_y;
};

// Each pushes the particles once and returns their energy.
double step_on_tbb(const Box& box);
double step_in_cuda(const Box& box);

PEER_FUNCTION double gather(const double* grid, int cells, double x, double y) {
  int i = static_cast<int>(x * cells), j = static_cast<int>(y * cells);
  i = i < cells - 1 ? i : cells - 1;
  j = j < cells - 1 ? j : cells - 1;
  const double u = x * cells - i, v = y * cells - j;
  const int at = i * (cells + 1) + j, above = at + cells + 1;
  const double low = grid[at] + v * (grid[at + 1] - grid[at]);
  const double high = grid[above] + v * (grid[above + 1] - grid[above]);
  return low + u * (high - low);
}

PEER_FUNCTION void move(double& place, double& speed, int& bounces, double time) {
  place += speed * time;
  if (place < 0 || place > 1) {
    place = place < 0 ? -place : 2 - place;
    speed = -speed;
    ++bounces;
  }
}

PEER_FUNCTION void push(const Box& box, std::int64_t p) {
  double x = box.x[p], y = box.y[p], vx = box.vx[p], vy = box.vy[p];
  int bounces = box.bounces[p];
  const double half = box.time_step / 2, kick = box.time_step * box.charge[p] / box.mass[p];
  move(x, vx, bounces, half);
  move(y, vy, bounces, half);
  vx += kick * gather(box.field_x, box.cells, x, y);
  vy += kick * gather(box.field_y, box.cells, x, y);
  move(x, vx, bounces, half);
  move(y, vy, bounces, half);
  box.x[p] = x;
  box.y[p] = y;
  box.vx[p] = vx;
  box.vy[p] = vy;
  box.bounces[p] = bounces;
}

PEER_FUNCTION double energy(const Box& box, std::int64_t p) {
  return box.mass[p] * (box.vx[p] * box.vx[p] + box.vy[p] * box.vy[p]) / 2 +
         box.charge[p] * gather(box.potential, box.cells, box.x[p], box.y[p]);
}

}  // namespace peers
