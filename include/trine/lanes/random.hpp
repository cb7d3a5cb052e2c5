// Counter-based random numbers, for one element or for lanes of them. Every value drawn here is
// frozen: no release may change it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/view.hpp>
#include <trine/lanes/functions.hpp>
#include <trine/lanes/gather.hpp>
#include <trine/lanes/select.hpp>
#include <trine/math/alias.hpp>
#include <trine/math/box_muller.hpp>
#include <trine/math/distributions.hpp>
#include <trine/math/philox.hpp>

namespace trine::detail {

// What holds every integer from an A up to a B. No type does for a signed A and a 64-bit unsigned
// B.
template <class A, class B, class T = std::common_type_t<A, B>>
using Between = std::conditional_t<std::is_signed_v<A> && std::is_unsigned_v<T> && sizeof(T) < 8,
                                   std::int64_t, T>;

template <class X>
concept IntegerLike = Integer<lanes::Scalar<X>>;

// The type of a draw between two values: the one asked for, or else theirs.
template <class Wanted, class A, class B>
using Drawn = std::conditional_t<std::is_void_v<Wanted>, lanes::Chosen<A, B>, Wanted>;

// The steps of a draw that are the same in every lane.

struct PhiloxBlock {
  TRINE_HD TRINE_INLINE PhiloxWords operator()(std::uint64_t seed, std::uint64_t index,
                                               std::uint64_t block) const {
    using Word = std::uint32_t;
    return philox({Word(block), Word(block >> 32), Word(index), Word(index >> 32)}, Word(seed),
                  Word(seed >> 32));
  }
};

struct UnitInterval {
  template <class Word>
  TRINE_HD TRINE_INLINE auto operator()(Word word) const {
    return detail::unit_interval(word);
  }
};

struct Interpolate {
  template <Real T>
  TRINE_HD TRINE_INLINE T operator()(T share, T from, T to) const {
    // Where the difference overflows, both ends are so large that halving them is exact.
    const bool overflows = to - from > Format<T>::largest;
    const T down = overflows ? T{0.5} : T{1};
    const T value =
        math::fma(share, to * down - from * down, from * down) * (overflows ? T{2} : T{1});
    return value < to ? value : from;
  }
};

struct IntegerSpan {
  template <class A, class B>
  TRINE_HD TRINE_INLINE std::uint64_t operator()(A from, B to) const {
    const auto last = detail::is_below(from, 0)
                          ? static_cast<std::uint64_t>(math::saturate_cast<std::int64_t>(to))
                          : static_cast<std::uint64_t>(to);
    return detail::is_below(to, from) ? 0 : last - static_cast<std::uint64_t>(from);
  }
};

struct NormalsOfWords {
  template <class Word>
  TRINE_HD TRINE_INLINE auto operator()(Word first, Word second) const {
    return detail::box_muller(detail::above_zero(first), detail::unit_interval(second));
  }
};

// The second number of a Box-Muller pair, kept for the next draw.
template <Real T, int N>
struct SpareNormal {
  lanes::Widened<T, N> value = T{0};
  lanes::Widened<bool, N> held = false;
};

// The stream of each of N lanes, or of one element if N is 0: Philox4x32-10 with
//   key     = {seed low, seed high}
//   counter = {block, substream, index low, index high}
// where block counts from 0 and gives four words each, in order. After 2^34 words a stream runs on
// into the next substream.
template <int N>
class RandomStream {
  template <class T>
  using Of = lanes::Widened<T, N>;
  using Mask = Of<bool>;

 public:
  template <IntegerLike Seed, IntegerLike Element, IntegerLike Substream = int>
  TRINE_HD TRINE_INLINE RandomStream(Seed seed, Element index, Substream substream = 0)
      : seed_(to_64(seed)), index_(to_64(index)), block_(to_64(substream) << 32) {}

  // The next word.
  TRINE_HD TRINE_INLINE Of<std::uint32_t> bits() { return next<std::uint32_t>(true); }

  // The next two words, the low half first.
  TRINE_HD TRINE_INLINE Of<std::uint64_t> bits64() { return next<std::uint64_t>(true); }

  // In [0, 1): the top 24 bits of bits() for float, the top 53 of bits64() for double.
  template <Real T = float>
  TRINE_HD TRINE_INLINE Of<T> uniform() {
    return lanes::map(UnitInterval{}, next<Bits<T>>(true));
  }

  // In [from, to), for finite from < to.
  template <Real T>
  TRINE_HD TRINE_INLINE Of<T> uniform(T from, T to) {
    return lanes::map(Interpolate{}, uniform<T>(), from, to);
  }

  template <class Wanted = void, class A, class B, Real T = Drawn<Wanted, A, B>>
    requires lanes::HasLanes<A, B>
  TRINE_HD TRINE_INLINE Of<T> uniform(const A& from, const B& to) {
    return lanes::map(Interpolate{}, uniform<T>(), trine::cast<T>(from), trine::cast<T>(to));
  }

  // In [from, to], both included, without bias; `from` if that range is empty. What is drawn
  // depends on the two values, not on their types. A range that starts below 0 ends at 2^63 - 1 at
  // most, so that an unsigned result converts to the right std::int64_t.
  template <class A, class B, class T = Between<lanes::Scalar<A>, lanes::Scalar<B>>>
    requires(WholeNumber<lanes::Scalar<A>> && WholeNumber<lanes::Scalar<B>>)
  TRINE_HD TRINE_INLINE Of<T> uniform_int(A from, B to) {
    const Of<std::uint64_t> span = lanes::map(IntegerSpan{}, from, to);
    const Mask wide = span >> 32 != 0U;
    Of<std::uint64_t> step = 0U;
    if (trine::any(!wide)) step = up_to<std::uint32_t>(trine::cast<std::uint32_t>(span), !wide);
    if (trine::any(wide)) step = trine::select(wide, up_to<std::uint64_t>(span, wide), step);
    return trine::cast<T>(to_64(from) + step);
  }

  // A standard normal number. Draws of each type come in Box-Muller pairs: the first of a pair
  // takes two words for float and four for double, and the second takes none.
  template <Real T = float>
  TRINE_HD TRINE_INLINE Of<T> normal() {
    SpareNormal<T, N>& spare = spare_normal<T>();
    spare.held = !spare.held;
    const Of<T> second = spare.value;
    if (!trine::any(spare.held)) return second;
    const auto first_word = next<Bits<T>>(spare.held);
    const auto pair =
        lanes::map<lanes::Length::Long>(NormalsOfWords{}, first_word, next<Bits<T>>(spare.held));
    spare.value = pair.second;
    return trine::select(spare.held, pair.first, second);
  }

  template <Real T>
  TRINE_HD TRINE_INLINE Of<T> normal(T mean, T deviation) {
    return math::fma(normal<T>(), deviation, mean);
  }

  template <class Wanted = void, class A, class B, Real T = Drawn<Wanted, A, B>>
    requires lanes::HasLanes<A, B>
  TRINE_HD TRINE_INLINE Of<T> normal(const A& mean, const B& deviation) {
    return math::fma(normal<T>(), trine::cast<T>(deviation), trine::cast<T>(mean));
  }

  // With mean 1.
  template <Real T = float>
  TRINE_HD TRINE_INLINE Of<T> exponential() {
    return exponential(T{1});
  }

  // With mean 1 / rate. NaN unless the rate is positive.
  template <class Wanted = void, class A, Real T = Drawn<Wanted, A, A>>
  TRINE_HD TRINE_INLINE Of<T> exponential(const A& rate) {
    return lanes::map<lanes::Length::Long>(ExponentialOfWord{}, next<Bits<T>>(true),
                                           trine::cast<T>(rate));
  }

  // With mean shape * scale. NaN unless both are positive and finite.
  template <class Wanted = void, class A, class B = int, Real T = Drawn<Wanted, A, B>>
  TRINE_HD TRINE_INLINE Of<T> gamma(const A& shape, const B& scale = 1) {
    return until_accepted<T>([&](const Mask& drawing) {
      const auto radius = next<Bits<T>>(drawing);
      const auto turn = next<Bits<T>>(drawing);
      const auto height = next<Bits<T>>(drawing);
      return lanes::map<lanes::Length::Long>(GammaTrial{}, radius, turn, height,
                                             next<Bits<T>>(drawing), trine::cast<T>(shape),
                                             trine::cast<T>(scale));
    });
  }

  // -1 unless the mean is in [0, 2^62].
  template <lanes::Numbers A>
  TRINE_HD TRINE_INLINE Of<std::int64_t> poisson(const A& mean) {
    return count(PoissonTrial{}, trine::cast<double>(mean));
  }

  // The number of successes. -1 unless the trials are in [0, 2^63) and the probability in [0, 1].
  template <class A, lanes::Numbers B>
    requires WholeNumber<lanes::Scalar<A>>
  TRINE_HD TRINE_INLINE Of<std::int64_t> binomial(const A& trials, const B& probability) {
    return count(BinomialTrial{}, trine::cast<std::int64_t>(trials),
                 trine::cast<double>(probability));
  }

  // A position among the weights that alias_table was given. -1 for an empty table.
  TRINE_HD TRINE_INLINE Of<Index> discrete(const View<const AliasEntry>& table) {
    if (table.size() == 0) return Index{-1};
    const Of<Index> position = uniform_int(Index{0}, table.size() - 1);
    const auto& entry = table[position];
    return trine::select(bits64() < trine::field(entry, &AliasEntry::threshold), position,
                         trine::field(entry, &AliasEntry::alias));
  }

  using result_type = Of<std::uint32_t>;
  TRINE_HD static constexpr std::uint32_t(min)() { return 0; }
  TRINE_HD static constexpr std::uint32_t(max)() { return ~std::uint32_t{0}; }
  TRINE_HD TRINE_INLINE result_type operator()() { return bits(); }

 private:
  friend struct ChooseStream;

  template <class X>
  TRINE_HD TRINE_INLINE static Of<std::uint64_t> to_64(const X& x) {
    if constexpr (N > 0 || !lanes::HasLanes<X>) {
      return trine::cast<std::uint64_t>(x);
    } else {
      return refuse_lanes<lanes::Scalar<X>>();
    }
  }

  // The message appears once, however many counts of lanes the routine is compiled for.
  template <class T>
  TRINE_HD static std::uint64_t refuse_lanes() {
    static_assert(!std::is_same_v<T, T>,
                  "Trine: a Random has one stream. With lanes for its index i, write "
                  "trine::Like<decltype(i), trine::Random>");
    return 0;
  }

  // Only the lanes that are `drawing` move on.
  template <class U>
  TRINE_HD TRINE_INLINE Of<U> next(const Mask& drawing) {
    if constexpr (sizeof(U) == 8) {
      const Of<U> low = next<std::uint32_t>(drawing);
      return trine::cast<U>(next<std::uint32_t>(drawing)) << 32 | low;
    } else {
      const Mask empty = drawing && unread_ == 0;
      if (trine::any(empty)) {
        words_ = trine::select(
            empty, lanes::map<lanes::Length::Long>(PhiloxBlock{}, seed_, index_, block_), words_);
        block_ += trine::cast<std::uint64_t>(empty);
        unread_ = trine::select(empty, 4, unread_);
      }
      // Shifting keeps the words in registers, where indexing would put them in memory.
      const Of<U> word = words_.w0;
      words_ = trine::select(drawing, Of<PhiloxWords>{words_.w1, words_.w2, words_.w3, 0U}, words_);
      unread_ -= trine::cast<int>(drawing);
      return word;
    }
  }

  // In [0, last], by Lemire's method: the high half of word * count, drawn again when the low half
  // falls among the 2^width mod count values that would bias it.
  template <class U>
  TRINE_HD TRINE_INLINE Of<U> up_to(const Of<U>& last, Mask drawing) {
    const Of<U> count = last + U{1};
    Of<U> result = U{0};
    while (true) {
      const Of<U> word = next<U>(drawing);
      const Of<U> fraction = word * count;
      result = trine::select(drawing, trine::select(count == U{0}, word, math::mul_hi(word, count)),
                             result);
      drawing = drawing && fraction < count;
      if (!trine::any(drawing)) return result;
      drawing = drawing && fraction < (U{0} - count) % trine::select(drawing, count, U{1});
      if (!trine::any(drawing)) return result;
    }
  }

  // Repeats trial(drawing) in the lanes where it gives `rejected`.
  template <class T, class Trial>
  TRINE_HD TRINE_INLINE static Of<T> until_accepted(const Trial& trial) {
    Of<T> result = T{rejected};
    Mask drawing = true;
    do {
      result = trine::select(drawing, trial(drawing), result);
      drawing = result == T{rejected};
    } while (trine::any(drawing));
    return result;
  }

  template <class Trial, class... Parameters>
  TRINE_HD TRINE_INLINE Of<std::int64_t> count(Trial trial, const Parameters&... parameters) {
    return until_accepted<std::int64_t>([&](const Mask& drawing) {
      const auto place = next<std::uint64_t>(drawing);
      return lanes::map<lanes::Length::Long>(trial, place, next<std::uint64_t>(drawing),
                                             parameters...);
    });
  }

  template <Real T>
  TRINE_HD TRINE_INLINE SpareNormal<T, N>& spare_normal() {
    if constexpr (std::is_same_v<T, float>) {
      return spare_float_;
    } else {
      return spare_double_;
    }
  }

  Of<std::uint64_t> seed_;
  Of<std::uint64_t> index_;
  Of<std::uint64_t> block_;
  Of<PhiloxWords> words_{};
  Of<int> unread_ = 0;
  SpareNormal<float, N> spare_float_;
  SpareNormal<double, N> spare_double_;
};

struct ChooseStream {
  template <int N>
  TRINE_HD TRINE_INLINE static RandomStream<N> in(const lanes::Mask<N>& mask,
                                                  const RandomStream<N>& a, RandomStream<N> b) {
    const auto take = [&](const auto& wanted, auto& own) {
      own = trine::select(mask, wanted, own);
    };
    take(a.seed_, b.seed_);
    take(a.index_, b.index_);
    take(a.block_, b.block_);
    take(a.words_, b.words_);
    take(a.unread_, b.unread_);
    take(a.spare_float_.value, b.spare_float_.value);
    take(a.spare_float_.held, b.spare_float_.held);
    take(a.spare_double_.value, b.spare_double_.value);
    take(a.spare_double_.held, b.spare_double_.held);
    return b;
  }
};

}  // namespace trine::detail

namespace trine {
namespace math {

// The stream of one element. It is also a uniform random bit generator for the standard library.
class Random : public detail::RandomStream<0> {
 public:
  template <detail::IntegerLike Seed, detail::IntegerLike Element,
            detail::IntegerLike Substream = int>
  TRINE_HD TRINE_INLINE Random(Seed seed, Element index, Substream substream = 0)
      : RandomStream(seed, index, substream) {}
};

}  // namespace math

using math::Random;

template <int N>
struct detail::lanes::Widen<Random, N> {
  using type = RandomStream<N>;
};

// With this a loop of uneven length keeps the streams of its finished lanes where they are.
template <int N>
TRINE_HD TRINE_INLINE detail::RandomStream<N> select(const Lanes<bool, N>& condition,
                                                     const detail::RandomStream<N>& a,
                                                     const detail::RandomStream<N>& b) {
  return detail::ChooseStream::in(condition, a, b);
}

}  // namespace trine
