// The GPU back end as the jobs see it. Only nvcc gets the definitions. For any other compiler every
// call has an obstacle, so none of these is instantiated.
#pragma once

#include <cstddef>

#include <trine/argument/cursor.hpp>
#include <trine/core/config.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/obstacle.hpp>
#include <trine/order/prefix.hpp>
#include <trine/order/segments.hpp>

// Each cuda_ function queues one piece. Each _scratch_bytes says what the function after it needs.
namespace trine::detail {

template <bool HasInnerLoops, class Body>
void cuda_for_each(Piece& piece, const Body& body);

template <class Body>
void cuda_for_each_block(Piece& piece, const Body& body);

template <class T>
std::size_t tree_scratch_bytes(Index count);
template <class Stored, class Body, class Op, class T>
void cuda_reduce(Piece& piece, const Body& body, const Op& op, Index shift, const T* initial);

template <class T>
std::size_t rows_scratch_bytes(Index values);
template <class T, class Op, RowCursor Rows, class Y>
void cuda_reduce_rows(Piece& piece, const Op& op, const T& identity, const Rows& cursor, Y* y);

template <class T>
std::size_t scan_scratch_bytes(Index count, Index end);
template <bool Inclusive, class Input, class Output, class Op, class T>
void cuda_scan(Piece& piece, const Input& input, const Output& output, const Op& op,
               const Carry<T>& carry);

template <class T>
std::size_t select_scratch_bytes(Index count);
template <class Body, class T>
void cuda_select(Piece& piece, const Body& body, T* to);

template <class... Ts>
std::size_t erase_scratch_bytes(Index count);
template <class Body, class... Ts>
void cuda_erase(Piece& piece, const Body& erases, Ts*... arrays);

template <class Key, class T>
std::size_t by_key_scratch_bytes(Index runs, Index end);
template <class Ends, class NextKeys, class Values, class Op, class Key, class T>
void cuda_reduce_by_key(Piece& piece, const Ends& ends, const NextKeys& next_keys,
                        const Values& values, const Op& op, Key* keys_to, T* values_to,
                        const Carry<Segments<T>>& carry);

template <class Bins, class T>
void cuda_histogram(Piece& piece, const Bins& binning, const T* values, Index count);

// <trine/sort.hpp> brings the definitions of the rest.
template <class Order, class Table>
std::size_t sort_scratch_bytes(const Order& order, Index count, Stream stream);
template <class Order, class Table>
void cuda_sort(Piece& piece, const Order& order, Table data, Index count, std::size_t bytes);

template <class K>
std::size_t row_sort_scratch_bytes(Index keys, Index longest_row);
template <class Compare, RowCursor Rows>
void cuda_sort_rows(Piece& piece, const Compare& compare, const Rows& rows);

}  // namespace trine::detail

#if TRINE_NVCC
#include <trine/launch/gpu/block.cuh>
#include <trine/launch/gpu/by_key.cuh>
#include <trine/launch/gpu/copy.cuh>
#include <trine/launch/gpu/erase.cuh>
#include <trine/launch/gpu/histogram.cuh>
#include <trine/launch/gpu/loop.cuh>
#include <trine/launch/gpu/rows.cuh>
#include <trine/launch/gpu/scan.cuh>
#include <trine/launch/gpu/select.cuh>
#include <trine/launch/gpu/tree.cuh>
#endif
