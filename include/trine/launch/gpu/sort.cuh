// The sorts on the GPU, by CUB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <thread>
#include <type_traits>

#include <trine/core/bytewise.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/launch/records.hpp>

namespace trine::detail {

// A key as CUB's radix sort sees it. The two specialisations below give it Order's ranks.
template <class Order>
struct RadixKey {
  typename Order::Rank bits;
};

template <class Order>
struct DeviceRanks : Order {};

// The same ranks in fewer steps: the GPU's float addition gives +0 for either zero, and 0x7fffffff
// for any NaN.
template <bool Descending>
struct DeviceRanks<RadixOrder<float, Descending>> {
  using Rank = std::uint32_t;

  TRINE_HD static constexpr Rank encode(Rank bits) { return bits; }
  TRINE_HD static constexpr Rank decode(Rank code) { return code; }

  __device__ static Rank merge_equals(Rank code) {
    const float key = from_bits<float>(code);
    float merged;
    asm("add.rn.f32 %0, %1, 0f00000000;" : "=f"(merged) : "f"(Descending ? -key : key));
    return to_ordinal(merged);
  }
};

}  // namespace trine::detail

CUB_NAMESPACE_BEGIN

template <class K, bool Descending>
struct NumericTraits<trine::detail::RadixKey<trine::detail::RadixOrder<K, Descending>>>
    : NumericTraits<trine::detail::Ordinal<K>> {
  using Order = trine::detail::DeviceRanks<trine::detail::RadixOrder<K, Descending>>;
  using Bits = typename Order::Rank;

  TRINE_HD static constexpr Bits TwiddleIn(Bits key) { return Order::encode(key); }
  TRINE_HD static constexpr Bits TwiddleOut(Bits code) { return Order::decode(code); }

  // It pads the last tile, and must have the last rank. The sort is never CUB's descending one.
  static constexpr Bits MAX_KEY = Order::decode(static_cast<Bits>(~Bits{0}));
};

// CUB passes a key through this before it takes a digit, to make equal keys of different bits.
template <class Order>
#if CUB_MAJOR_VERSION < 3
struct BaseDigitExtractor<trine::detail::RadixKey<Order>, UNSIGNED_INTEGER> {
#else
struct BaseDigitExtractor<trine::detail::RadixKey<Order>, false> {
#endif
  using UnsignedBits = typename Order::Rank;

  __device__ static UnsignedBits ProcessFloatMinusZero(UnsignedBits code) {
    return trine::detail::DeviceRanks<Order>::merge_equals(code);
  }
};

// For speed alone: CUB's tile for float is what leaves room for three blocks' registers.
#if CUB_MAJOR_VERSION == 3 && CUB_MINOR_VERSION == 0
template <bool Descending, class Value, class Offset>
struct detail::radix::policy_hub<
    trine::detail::RadixKey<trine::detail::RadixOrder<float, Descending>>, Value, Offset>
    : policy_hub<float, Value, Offset> {};
#endif

CUB_NAMESPACE_END

namespace trine::detail {

template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) RawBytes {
  Ordinal<char[lesser(Alignment, std::size_t{4})]> words[Size / lesser(Alignment, std::size_t{4})];
};

// What CUB moves in place of a T. It has a default constructor, and types of a size share it.
template <class T>
using Opaque = std::conditional_t<sizeof(T) == alignof(T) && sizeof(T) <= 8, Ordinal<T>,
                                  RawBytes<sizeof(T), alignof(T)>>;

template <class T>
Opaque<T>* opaque(T* data) {
  return reinterpret_cast<Opaque<T>*>(data);
}

template <class K, class Compare>
struct CompareOpaque {
  Compare before;

  __device__ __forceinline__ bool operator()(const Opaque<K>& a, const Opaque<K>& b) const {
    const auto left = detail::from_bytes<K>(a);
    const auto right = detail::from_bytes<K>(b);
    return before(left, right);
  }
};

// CUB takes an error that the user has left unread for its own, and clears it. That slot belongs
// to a thread, so another thread makes the call then, unless the stream belongs to this one too.
template <class Call>
void call_cub(Stream stream, const Call& call) {
  cudaError_t status = cudaSuccess;
  if (cudaPeekAtLastError() == cudaSuccess || stream == cudaStreamPerThread) {
    cudaGetLastError();
    status = call();
  } else {
    int device = 0;
    check_cuda(cudaGetDevice(&device), "finding the current device");
    std::thread([&] {
      status = cudaSetDevice(device);
      if (status == cudaSuccess) status = call();
    }).join();
  }
  check_cuda(status, "sorting");
}

template <class Order, class K, class V>
inline constexpr bool sorts_by_radix =
    is_radix_order<Order> && Records<K, V>::value_bytes <= gpu_tuning::most_radix_value_bytes;

template <class T>
cudaError_t bring_home(const cub::DoubleBuffer<T>& buffers, Index count, Stream stream) {
  if (buffers.selector == 0) return cudaSuccess;
  return ::cudaMemcpyAsync(buffers.d_buffers[0], buffers.d_buffers[1],
                           static_cast<std::size_t>(count) * sizeof(T), cudaMemcpyDefault, stream);
}

// Like CUB's own calls, the two below only set `bytes` if `room` is null.

template <class Order, class K, class V>
cudaError_t cub_radix_sort(void* room, std::size_t& bytes, Records<K, V> data, Records<K, V> spare,
                           Index count, Stream stream) {
  using Key = RadixKey<Order>;
  static_assert(std::is_base_of_v<cub::BaseDigitExtractor<Key>, cub::ShiftDigitExtractor<Key>>,
                "Trine: this version of CUB does not let the sort place NaNs and zeros");
  constexpr int bits = 8 * sizeof(K);
  cub::DoubleBuffer<Key> keys(reinterpret_cast<Key*>(data.keys),
                              reinterpret_cast<Key*>(spare.keys));
  cudaError_t status;
  if constexpr (Records<K, V>::has_values) {
    cub::DoubleBuffer<Opaque<V>> values(detail::opaque(data.values), detail::opaque(spare.values));
    const auto sort = [&](auto counted) {
      return cub::DeviceRadixSort::SortPairs(room, bytes, keys, values, counted, 0, bits, stream);
    };
    // For these pairs alone, a narrow count gives CUB enough speed to be worth compiling twice.
    using Narrow = std::conditional_t<sizeof(K) == 4 && sizeof(V) < 8, int, Index>;
    status = count <= 0x7fffffff ? sort(static_cast<Narrow>(count)) : sort(count);
    if (status == cudaSuccess) status = detail::bring_home(values, count, stream);
  } else {
    status = cub::DeviceRadixSort::SortKeys(room, bytes, keys, count, 0, bits, stream);
  }
  return status == cudaSuccess ? detail::bring_home(keys, count, stream) : status;
}

template <class Compare, class K, class V>
cudaError_t cub_merge_sort(void* room, std::size_t& bytes, const Compare& compare,
                           Records<K, V> data, Index count, Stream stream) {
  const CompareOpaque<K, Compare> before{compare};
  if constexpr (Records<K, V>::has_values) {
    return cub::DeviceMergeSort::StableSortPairs(
        room, bytes, detail::opaque(data.keys), detail::opaque(data.values), count, before, stream);
  } else {
    return cub::DeviceMergeSort::StableSortKeys(room, bytes, detail::opaque(data.keys), count,
                                                before, stream);
  }
}

// Sorts with `bytes` of scratch, or if that is null, sets `bytes` to how many it needs.
template <class Order, class K, class V>
void cub_sort(void* scratch, std::size_t& bytes, const Order& order, Records<K, V> data,
              Index count, Stream stream) {
  if constexpr (sorts_by_radix<Order, K, V>) {
    // The radix sort leaves the spare copy to its caller.
    const std::size_t spare_bytes = Records<K, V>::spare_bytes(count);
    const auto spare = scratch != nullptr ? Records<K, V>::spare_at(scratch, count) : data;
    void* room = scratch != nullptr ? static_cast<std::byte*>(scratch) + spare_bytes : nullptr;
    std::size_t rest = bytes - spare_bytes;
    detail::call_cub(stream, [&] {
      return detail::cub_radix_sort<Order>(room, rest, data, spare, count, stream);
    });
    bytes = spare_bytes + rest;
  } else {
    detail::call_cub(
        stream, [&] { return detail::cub_merge_sort(scratch, bytes, order, data, count, stream); });
  }
}

template <class Order, class Table>
std::size_t sort_scratch_bytes(const Order& order, Index count, Stream stream) {
  std::size_t bytes = 0;
  detail::cub_sort(nullptr, bytes, order, Table{}, count, stream);
  return bytes;
}

template <class Order, class Table>
void cuda_sort(Piece& piece, const Order& order, Table data, Index count, std::size_t bytes) {
  ++piece.launches;
  detail::cub_sort(piece.scratch, bytes, order, data, count, piece.stream);
}

}  // namespace trine::detail
