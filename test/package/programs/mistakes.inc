// Calls that must not compile. The comment above each lists, between semicolons, what its first
// error says, in that order. test_messages.py compiles them.
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <trine/sort.hpp>
#include <vector>

using trine::around, trine::inout, trine::out, trine::View, trine::whole, trine::Window;

struct Data {
  trine::Mode mode;
  std::vector<float> x, y;
  std::vector<double> wide;
  trine::Array<float, 2> grid;
  std::list<float> list;
  std::deque<float> deque;
  std::map<int, std::unique_ptr<int>> map;
};

struct Lookup {
  TRINE_HD void operator()(float x, View<const float> table, float& y) const { y = table[0] + x; }
};

struct Many {
  using F = float;
  TRINE_HD F operator()(trine::Index, trine::Index, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F,
                        View<const F>, F, F, F) const;
};

struct Blur {
  TRINE_HD float operator()(Window<float, 2> window) const { return window(0, 1); }
};

struct Step {
  template <class F>
  TRINE_HD void operator()(F& position, F& velocity) const {
    position += velocity;
  }
};

struct Deduced {
  template <class F>
  TRINE_HD F operator()(F a, F b, View<const F> table) const {
    return a + b + table[0];
  }
};

struct DeducedBlur {
  template <class F>
  TRINE_HD F operator()(Window<F, 3> window) const {
    return window(0, 0, 1);
  }
};

struct Defaulted {
  TRINE_HD float operator()(View<const float> table, int at = 0) const { return table[at]; }
};

struct Counter {
  int calls;
  TRINE_HD void operator()(float) { ++calls; }
};

struct Tile {
  static constexpr trine::Shape block{32};
  TRINE_HD void operator()(auto&, trine::BlockView<const float>, View<const double>) const {}
};

struct OneEach {
  static constexpr trine::Shape block{32};
  TRINE_HD void operator()(auto&, float&) const {}
};

TRINE_HD inline void assign(float from, float to) { to = from; }

// clang-format off
// takes_a_view; 2; const float &; View<const float
void missing_whole(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, d.x, out(d.y)); }
// routine_writes; 3; const float &; float &
void missing_inout(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, whole(d.x), d.y); }
// count_given; 2; 3
void too_few(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, out(d.y)); }
// count_given; 4; 3
void too_many(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, whole(d.x), out(d.y), 1); }
// takes_a_view; 17; const float &; View<const float
void one_of_twenty(Data& d) { auto& g = d.grid; trine::sum(d.mode, Many{}, trine::indices(1, 1), g, g, g, g, g, g, g, g, g, g, g, g, g, g, g, g, g, g, g); }
// gives_but_routine_takes; 1; Window<float; Window<float, 2>
void window_rank(Data& d) { trine::transform(d.mode, Blur{}, around(d.x, 1, 0.0F), out(d.y)); }
// gives_but_routine_takes; 2; View<const double; View<const float
void element_type(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, whole(d.wide), out(d.y)); }
// takes_a_view; 1; const double &; View<const float
void default_parameter(Data& d) { trine::sum(d.mode, Defaulted{}, d.wide); }
// takes_a_copy; 2; float &; float
void output_by_value(Data& d) { trine::for_each(d.mode, trine::fn<assign>, d.x, out(d.y)); }
// must_be_const; Counter
void not_const(Data& d) { trine::for_each(d.mode, Counter{}, d.x); }

// neither_data; 2; list<float
void list(Data& d) { trine::for_each(d.mode, Lookup{}, d.x, d.list, out(d.y)); }
// neither_data; 1; deque<float
void deque_alone(Data& d) { trine::sum(d.mode, d.deque); }
// neither_data; 1; map<int
void move_only(Data& d) { trine::count_if(d.mode, Blur{}, d.map); }

// takes_a_view; 2; const double &; View<const float
void lambda(Data& d) { trine::sum(d.mode, TRINE_LAMBDA((float a, View<const float> t) { return a * t[0]; }), d.x, d.wide); }
// takes_a_view; 3; const float &; View<const double
void generic_lambda(Data& d) { trine::sum(d.mode, TRINE_LAMBDA((auto a, auto b, View<const double> t) { return a * b * t[0]; }), d.x, d.x, d.x); }
// count_given; 1; 2
void generic_too_few(Data& d) { trine::sum(d.mode, TRINE_LAMBDA((auto a, auto t) { return a * t[0]; }), d.x); }
// count_given; 3; 2
void template_too_many(Data& d) { trine::for_each(d.mode, Step{}, inout(d.x), inout(d.y), 1); }
// count_given; 2; 3
void deduced_too_few(Data& d) { trine::sum(d.mode, Deduced{}, d.x, whole(d.x)); }
// routine_writes; 1; const float &; float &
void lanes(Data& d) { trine::for_each(d.mode, trine::in_lanes(Step{}), d.x, inout(d.y)); }
// takes_a_view; 3; const double &; View<const double
void deduced_view(Data& d) { trine::sum(d.mode, Deduced{}, d.wide, d.wide, d.wide); }
// gives_but_routine_takes; 2; const double &; const float &
void two_deductions(Data& d) { trine::sum(d.mode, Deduced{}, d.x, d.wide, whole(d.x)); }
// gives_but_routine_takes; 1; Window<float, 2>; Window<float, 3>
void deduced_window(Data& d) { trine::sum(d.mode, DeducedBlur{}, around(d.grid, 1, 0.0F)); }
// does_not_take; Deduced; const float &, const double &, const int &
void two_mistakes(Data& d) { trine::sum(d.mode, Deduced{}, d.x, d.wide, 1); }
// gives_but_routine_takes; 1; BlockView<float; float
void block_element(Data& d) { trine::for_each_block(d.mode, OneEach{}, inout(d.x)); }
// takes_a_view; 2; BlockView<const float; View<const double
void block(Data& d) { trine::for_each_block(d.mode, Tile{}, d.x, d.x); }

// Mode or Executor must come first
void for_each(Data& d) { trine::for_each(Lookup{}, d.x, whole(d.x), out(d.y)); }
// Mode or Executor must come first
void sum_of_an_array(Data& d) { trine::sum(d.grid); }
// Mode or Executor must come first
void mode_second(Data& d) { trine::transform(Blur{}, d.mode, d.grid, out(d.y)); }
// Mode or Executor must come first
void sort(Data& d) { trine::sort(inout(d.x)); }
