// Min and Max give the same number in any order, so floats take a plain loop over their ranks.
#include <bit>

#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

template <bool Highest, class T>
T extreme_of(const T* values, Index count) {
  using Order = RadixOrder<T, Highest>;
  using Rank = typename Order::Rank;
  // AVX2 compares only signed integers of 64 bits.
  using Signed = std::make_signed_t<Rank>;
  constexpr Rank top = Order::all_ones / 2 + 1;
  const Signed first = vectorised<SafeLoops::All>([=] {
    const auto rank_at = [&](Index i) {
      return static_cast<Signed>(Order::encode(std::bit_cast<Rank>(values[i])) + top);
    };
    constexpr Index lanes = 128 / sizeof(T);
    Signed best = rank_at(0);
    Index done = 0;
    if (count >= 2 * lanes) {
      Signed bests[lanes];
      for (Index k = 0; k < lanes; ++k) bests[k] = rank_at(k);
      for (done = lanes; done + lanes <= count; done += lanes) {
        prefetch_after(values + done, lanes);
        for (Index k = 0; k < lanes; ++k) bests[k] = lesser(bests[k], rank_at(done + k));
      }
      for (const Signed each : bests) best = lesser(best, each);
    }
    for (; done < count; ++done) best = lesser(best, rank_at(done));
    return best;
  });
  return std::bit_cast<T>(Order::decode(static_cast<Rank>(first) + top));
}

template float extreme_of<false>(const float*, Index);
template float extreme_of<true>(const float*, Index);
template double extreme_of<false>(const double*, Index);
template double extreme_of<true>(const double*, Index);

}  // namespace trine::detail
