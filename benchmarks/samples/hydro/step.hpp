// The sample's time step on plain pointers. A Machine gives memory and two kinds of loop:
//   each(count, routine, arguments...)
//   least(count, target, routine, arguments...), which lowers *target
// A pointer among the arguments gives the routine one element, and whole(pointer) gives it all.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "peers.hpp"

namespace peers {

template <class T>
struct Whole {
  const T* data;

  TRINE_HD const T* operator[](int /*position*/) const { return data; }
};

inline constexpr double no_limit = std::numeric_limits<double>::max();

// Also makes the limits ready for the next step, which saves two launches.
struct TickAndReset {
  hydro::Tick tick;

  TRINE_HD void operator()(double& sound_limit, double& strain_limit, double& time, double& dt,
                           int& running) const {
    tick(sound_limit, strain_limit, time, dt, running);
    sound_limit = strain_limit = no_limit;
  }
};

template <class Machine>
class SimulationOn final : public Simulation {
 public:
  SimulationOn(const hydro::Mesh& mesh, double courant)
      : tick_{{hydro::end_time, courant}},
        regions_(mesh.regions),
        cell_count_(mesh.cell_count),
        node_count_(mesh.node_count),
        nodes_(mesh.nodes),
        neighbours_(mesh.neighbours),
        corners_(mesh.corners),
        walls_(mesh.walls),
        mass_(mesh.mass),
        node_mass_(mesh.node_mass),
        x_(mesh.start.x),
        y_(mesh.start.y),
        u_(mesh.start.u),
        v_(mesh.start.v),
        energy_(mesh.start.energy) {
    update_cells();
  }

  void advance(int steps) override {
    for (int step = 0; step < steps; ++step) {
      const Field width(cell_count_), viscosity(cell_count_);
      choose_time_step(+width, +viscosity);
      const Buffer<Corners> fx(cell_count_), fy(cell_count_);
      find_forces(+width, +viscosity, +fx, +fy);
      move_mesh(+fx, +fy);
      update_cells();
    }
    Machine::wait();
  }

  [[nodiscard]] bool running() const override { return running_.to_vector()[0] != 0; }

  [[nodiscard]] hydro::Flow flow() const override {
    return {x_.to_vector(), y_.to_vector(),       u_.to_vector(),
            v_.to_vector(), density_.to_vector(), energy_.to_vector()};
  }

 private:
  // Not initialised, unless it is made from a vector. +buffer is its address.
  template <class T>
  class Buffer {
   public:
    explicit Buffer(std::size_t count)
        : count_(count), data_(static_cast<T*>(Machine::allocate(count * sizeof(T)))) {}
    explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) {
      Machine::copy(data_, values.data(), count_ * sizeof(T));
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { Machine::release(data_, count_ * sizeof(T)); }

    T* operator+() const { return data_; }

    [[nodiscard]] std::vector<T> to_vector() const {
      std::vector<T> values(count_);
      Machine::copy(values.data(), data_, count_ * sizeof(T));
      return values;
    }

   private:
    std::size_t count_;
    T* data_;
  };

  using Corners = hydro::Corners;
  using Field = Buffer<double>;

  template <class T>
  static Whole<T> whole(T* data) {
    return {data};
  }

  void on_cells(auto routine, auto... arguments) {
    Machine::each(cell_count_, routine, arguments...);
  }
  void on_nodes(auto routine, auto... arguments) {
    Machine::each(node_count_, routine, arguments...);
  }

  void choose_time_step(double* width, double* viscosity) {
    using namespace hydro;
    const Buffer<Corners> nx(cell_count_), ny(cell_count_);
    const Field divergence(cell_count_), sharpness(cell_count_);
    on_cells(Normals{}, +nodes_, whole(+x_), whole(+y_), +nx, +ny);
    on_cells(Width{}, +nx, +ny, +area_, width);
    on_cells(Divergence{}, +nodes_, whole(+u_), whole(+v_), +nx, +ny, +area_, +divergence);
    on_cells(Sharpness{}, +neighbours_, whole(+divergence), +divergence, +sharpness);
    on_cells(Viscosity{}, +density_, +sound_, +area_, +divergence, +sharpness, viscosity);
    Machine::least(cell_count_, +sound_limit_, SoundLimit{}, width, +sound_, viscosity, +density_);
    Machine::least(cell_count_, +strain_limit_, StrainLimit{}, +divergence);
    Machine::each(1, tick_, +sound_limit_, +strain_limit_, +time_, +dt_, +running_);
  }

  void find_forces(double* width, double* viscosity, Corners* fx, Corners* fy) {
    using namespace hydro;
    const Field x(node_count_), y(node_count_);
    const Field area(cell_count_), density(cell_count_), energy(cell_count_), pressure(cell_count_);
    on_nodes(Drift{}, whole(+dt_), +x_, +y_, +u_, +v_, +x, +y);
    find_density(+x, +y, +area, +density);
    on_cells(Compress{}, +energy_, +pressure_, viscosity, +mass_, +area_, +area, +energy);
    in_regions<Pressure>(+density, +energy, +pressure);

    const Buffer<Corners> nx(cell_count_), ny(cell_count_), shape(cell_count_);
    on_cells(Normals{}, +nodes_, whole(+x), whole(+y), +nx, +ny);
    on_cells(Stress{}, +pressure, viscosity, +nx, +ny, fx, fy);
    on_cells(HourglassShape{}, +nodes_, whole(+x), whole(+y), +nx, +ny, +area, +shape);
    on_cells(HourglassDrag{}, +nodes_, whole(+u_), whole(+v_), +shape, +density, +sound_, width, fx,
             fy);
  }

  void move_mesh(Corners* fx, Corners* fy) {
    using namespace hydro;
    const Field force_x(node_count_), force_y(node_count_), ax(node_count_), ay(node_count_);
    const Field mean_u(node_count_), mean_v(node_count_);
    on_nodes(Assemble{}, +corners_, whole(fx), whole(fy), +force_x, +force_y);
    on_nodes(Accelerate{}, +force_x, +force_y, +node_mass_, +ax, +ay);
    on_nodes(Walls{}, +walls_, +ax, +ay);
    on_nodes(Kick{}, whole(+dt_), +ax, +ay, +u_, +v_, +mean_u, +mean_v);
    on_nodes(Move{}, whole(+dt_), +mean_u, +mean_v, +x_, +y_);
    on_cells(Work{}, whole(+dt_), +nodes_, whole(+mean_u), whole(+mean_v), fx, fy, +mass_,
             +energy_);
  }

  void update_cells() {
    find_density(+x_, +y_, +area_, +density_);
    in_regions<hydro::Pressure>(+density_, +energy_, +pressure_);
    in_regions<hydro::SoundSpeed>(+density_, +pressure_, +sound_);
  }

  void find_density(double* x, double* y, double* area, double* density) {
    on_cells(hydro::Area{}, +nodes_, whole(x), whole(y), area);
    on_cells(hydro::Density{}, +mass_, area, density);
  }

  template <class Routine>
  void in_regions(auto*... fields) {
    for (const hydro::Region& region : regions_)
      Machine::each(region.count, Routine{region.gas.gamma}, (fields + region.first)...);
  }

  TickAndReset tick_;
  std::array<hydro::Region, 2> regions_;
  int cell_count_, node_count_;
  Buffer<hydro::Links> nodes_, neighbours_, corners_;
  Buffer<int> walls_;
  Field mass_, node_mass_, x_, y_, u_, v_, energy_;
  Field area_ = Field(cell_count_), density_ = Field(cell_count_);
  Field pressure_ = Field(cell_count_), sound_ = Field(cell_count_);
  Field sound_limit_{std::vector{no_limit}}, strain_limit_{std::vector{no_limit}};
  Field time_{std::vector{0.0}}, dt_{std::vector{0.0}};
  Buffer<int> running_{std::vector{1}};
};

}  // namespace peers
