// Lagrangian hydrodynamics: one time step as Trine calls. No call returns anything to the host, so
// a step can be queued or recorded whole.
#pragma once

#include <array>
#include <trine/trine.hpp>

#include "hydro_mesh.hpp"
#include "hydro_routines.hpp"

namespace hydro {

using trine::Array;
using trine::for_each;
using trine::Index;
using trine::inout;
using trine::into;
using trine::out;
using trine::Where;
using trine::whole;

using Field = Array<double>;

class Simulation {
 public:
  Simulation(Where where, const Mesh& mesh, double courant = 0.7)
      : tick_{end_time, courant},
        regions_(mesh.regions),
        nodes_(mesh.nodes, "nodes"),
        neighbours_(mesh.neighbours, "neighbours"),
        corners_(mesh.corners, "corners"),
        walls_(mesh.walls, "walls"),
        mass_(mesh.mass, "mass"),
        node_mass_(mesh.node_mass, "node mass"),
        x_(mesh.start.x, "x"),
        y_(mesh.start.y, "y"),
        energy_(mesh.start.energy, "energy") {
    running_.write()[0] = 1;
    update_cells(where);
  }

  // Predicts the pressure in the middle of the step, and moves the mesh by the forces there.
  void step(Where where) {
    Field width(cell_count_), viscosity(cell_count_);
    choose_time_step(where, width, viscosity);
    Array<Corners> fx(cell_count_), fy(cell_count_);
    find_forces(where, width, viscosity, fx, fy);
    move_mesh(where, fx, fy);
    update_cells(where);
  }

  // Its one element turns 0 at end_time.
  [[nodiscard]] const Array<int>& running() const { return running_; }

  [[nodiscard]] Flow flow() const {
    return {x_.to_vector(), y_.to_vector(),       u_.to_vector(),
            v_.to_vector(), density_.to_vector(), energy_.to_vector()};
  }

 private:
  static auto in(const Region& region, Field& field) {
    return trine::slice(field, region.first, region.count);
  }

  void choose_time_step(Where where, Field& width, Field& viscosity) {
    Array<Corners> nx(cell_count_), ny(cell_count_);
    Field divergence(cell_count_), sharpness(cell_count_), sound_limit(1), strain_limit(1);
    find_normals(where, x_, y_, nx, ny);
    for_each(where, Width{}, nx, ny, area_, out(width));
    for_each(where, Divergence{}, nodes_, whole(u_), whole(v_), nx, ny, area_, out(divergence));
    for_each(where, Sharpness{}, neighbours_, whole(divergence), divergence, out(sharpness));
    for_each(where, Viscosity{}, density_, sound_, area_, divergence, sharpness, out(viscosity));
    trine::min(where, SoundLimit{}, width, sound_, viscosity, density_, into(sound_limit));
    trine::min(where, StrainLimit{}, divergence, into(strain_limit));
    for_each(where, tick_, sound_limit, strain_limit, inout(time_), out(dt_), out(running_));
  }

  void find_forces(Where where, Field& width, Field& viscosity, Array<Corners>& fx,
                   Array<Corners>& fy) {
    Field x(node_count_), y(node_count_);
    Field area(cell_count_), density(cell_count_), energy(cell_count_), pressure(cell_count_);
    for_each(where, Drift{}, whole(dt_), x_, y_, u_, v_, out(x), out(y));
    find_density(where, x, y, area, density);
    for_each(where, Compress{}, energy_, pressure_, viscosity, mass_, area_, area, out(energy));
    find_pressure(where, density, energy, pressure);

    Array<Corners> nx(cell_count_), ny(cell_count_), shape(cell_count_);
    find_normals(where, x, y, nx, ny);
    for_each(where, Stress{}, pressure, viscosity, nx, ny, out(fx), out(fy));
    for_each(where, HourglassShape{}, nodes_, whole(x), whole(y), nx, ny, area, out(shape));
    for_each(where, HourglassDrag{}, nodes_, whole(u_), whole(v_), shape, density, sound_, width,
             inout(fx), inout(fy));
  }

  void move_mesh(Where where, Array<Corners>& fx, Array<Corners>& fy) {
    Field force_x(node_count_), force_y(node_count_), ax(node_count_), ay(node_count_);
    Field mean_u(node_count_), mean_v(node_count_);
    for_each(where, Assemble{}, corners_, whole(fx), whole(fy), out(force_x), out(force_y));
    for_each(where, Accelerate{}, force_x, force_y, node_mass_, out(ax), out(ay));
    for_each(where, Walls{}, walls_, inout(ax), inout(ay));
    for_each(where, Kick{}, whole(dt_), ax, ay, inout(u_), inout(v_), out(mean_u), out(mean_v));
    for_each(where, Move{}, whole(dt_), mean_u, mean_v, inout(x_), inout(y_));
    for_each(where, Work{}, whole(dt_), nodes_, whole(mean_u), whole(mean_v), fx, fy, mass_,
             inout(energy_));
  }

  void update_cells(Where where) {
    find_density(where, x_, y_, area_, density_);
    find_pressure(where, density_, energy_, pressure_);
    for (const Region& region : regions_) {
      for_each(where, SoundSpeed{region.gas.gamma}, in(region, density_), in(region, pressure_),
               out(in(region, sound_)));
    }
  }

  void find_normals(Where where, Field& x, Field& y, Array<Corners>& nx, Array<Corners>& ny) {
    for_each(where, Normals{}, nodes_, whole(x), whole(y), out(nx), out(ny));
  }

  void find_density(Where where, Field& x, Field& y, Field& area, Field& density) {
    for_each(where, Area{}, nodes_, whole(x), whole(y), out(area));
    for_each(where, Density{}, mass_, area, out(density));
  }

  void find_pressure(Where where, Field& density, Field& energy, Field& pressure) {
    for (const Region& region : regions_) {
      for_each(where, Pressure{region.gas.gamma}, in(region, density), in(region, energy),
               out(in(region, pressure)));
    }
  }

  Tick tick_;
  std::array<Region, 2> regions_;
  Array<Links> nodes_, neighbours_, corners_;
  Array<int> walls_;
  Field mass_, node_mass_, x_, y_, energy_;
  Index cell_count_ = mass_.size(), node_count_ = node_mass_.size();
  Field u_{node_count_}, v_{node_count_};
  Field area_{cell_count_}, density_{cell_count_}, pressure_{cell_count_}, sound_{cell_count_};
  Field time_{1}, dt_{1};
  Array<int> running_{1};
};

}  // namespace hydro
