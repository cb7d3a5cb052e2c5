#include "mpi/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// Without the extents of 1 at the end, which most shapes do not have.
std::string describe_rows(const CallSummary& call) {
  std::span<const Index> extents = call.row_extents;
  while (extents.size() > 2 && extents.back() == 1) extents = extents.first(extents.size() - 1);
  return fmt::format("{}", fmt::join(extents, " x "));
}

std::int64_t digest_of(const CallSummary& summary) {
  static_assert(std::has_unique_object_representations_v<CallSummary>);
  const std::string_view bytes(reinterpret_cast<const char*>(&summary), sizeof(summary));
  return static_cast<std::int64_t>(std::hash<std::string_view>{}(bytes));
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return {ErrorCode::OtherRank, error.what()};
  } catch (...) {
    return {ErrorCode::OtherRank, "an exception that is not a std::exception"};
  }
}

}  // namespace

// A Report and its nodes, as this rank hands them to MPI and gets them back.
class Ranks::Packet {
 public:
  // The head of a packet. The largest nodes of `covered` follow it, left to right.
  struct Report {
    Range covered{};
    bool operator_threw = false;
  };

  Packet(const char* verb, const Forest& own, const Combiner& combiner, Index total)
      : verb_(verb),
        combiner_(combiner),
        bytes_(sizeof(Report) + slot_count(std::max(total, Index{1})) * combiner.value_bytes) {
    write(own, bytes_.data());
  }

  [[nodiscard]] std::vector<std::byte>& bytes() { return bytes_; }
  [[nodiscard]] Report report() const { return Forest::load<Report>(bytes_.data()); }

  [[nodiscard]] Forest forest() const {
    Forest result = combiner_.empty_forest();
    add_nodes(bytes_.data(), result);
    return result;
  }

  // Null unless the operator threw on some rank.
  [[nodiscard]] std::exception_ptr operator_failure() const {
    if (!report().operator_threw) return nullptr;
    if (thrown_) return thrown_;
    return std::make_exception_ptr(
        Error(ErrorCode::OtherRank, fmt::format("{}: the operator threw on another rank", verb_)));
  }

  // The MPI operation, which is not commutative: `left` is from the earlier ranks.
  static void join(void* left, void* right, int* count, MPI_Datatype* /*type*/) {
    if (*count > 0) active->join(static_cast<std::byte*>(left), static_cast<std::byte*>(right));
  }

  // The packet of the collective that this thread is in. An MPI operation has no context.
  static inline thread_local Packet* active = nullptr;

 private:
  void join(const std::byte* left, std::byte* right) noexcept {
    try {
      if (!Forest::load<Report>(left).operator_threw &&
          !Forest::load<Report>(right).operator_threw) {
        Forest forest = combiner_.empty_forest();
        add_nodes(left, forest);
        add_nodes(right, forest);
        write(forest, right);
        return;
      }
    } catch (...) {
      thrown_ = std::current_exception();
    }
    const Report failed{.operator_threw = true};
    std::memcpy(right, &failed, sizeof(Report));
  }

  void add_nodes(const std::byte* from, Forest& forest) const {
    const std::byte* value = from + sizeof(Report);
    for_each_node(Forest::load<Report>(from).covered, [&](Node node) {
      forest.add(node, value);
      value += combiner_.value_bytes;
    });
  }

  void write(const Forest& forest, std::byte* to) const {
    Report report;
    std::byte* next = to + sizeof(Report);
    forest.visit([&](Node node, const void* value) {
      report.covered = hull(report.covered, node.range());
      next = std::copy_n(static_cast<const std::byte*>(value), combiner_.value_bytes, next);
    });
    std::memcpy(to, &report, sizeof(Report));
  }

  const char* verb_;
  const Combiner& combiner_;
  std::vector<std::byte> bytes_;
  std::exception_ptr thrown_;
};

Ranks::Ranks(MPI_Comm given) {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  if (initialized == 0 || finalized != 0) {
    fail(ErrorCode::InvalidArgument, "mpi::Executor: make it between MPI_Init and MPI_Finalize");
  }
  int between_groups = 0;
  if (given != MPI_COMM_NULL) MPI_Comm_test_inter(given, &between_groups);
  if (given == MPI_COMM_NULL || between_groups != 0) {
    fail(ErrorCode::InvalidArgument,
         "mpi::Executor: the communicator is MPI_COMM_NULL or an intercommunicator");
  }
  MPI_Comm_dup(given, &communicator);
  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &size);
  MPI_Op_create(&Packet::join, 0, &join_);
}

Ranks::~Ranks() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0) return;
  MPI_Op_free(&join_);
  MPI_Comm_free(&communicator);
}

// Ranks keep the largest of each member, which MPI does several times faster than a user's
// operation.
struct Ranks::Vote {
  std::int64_t digest = 0;
  std::int64_t complement = ~digest;
  std::int64_t ranks_from_failure = 0;  // how many there are from the first that failed on
  std::int64_t flag = 0;
};

Ranks::Vote Ranks::count(Vote vote) const {
  MPI_Allreduce(MPI_IN_PLACE, &vote, sizeof(Vote) / sizeof(std::int64_t), MPI_INT64_T, MPI_MAX,
                communicator);
  return vote;
}

bool Ranks::agree(const CallSummary& summary, bool flag) {
  const Vote all = count({.digest = digest_of(summary), .flag = flag ? 1 : 0});
  if (all.ranks_from_failure > 0) {
    throw_known(std::make_exception_ptr(failure_of(all, {ErrorCode::OtherRank, ""})));
  }
  if (all.digest != ~all.complement) throw_known(std::make_exception_ptr(difference(summary)));
  return all.flag != 0;
}

Forest Ranks::merge_all(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                        Index total) {
  Packet packet(summary.verb, own, combiner, total);
  agree(summary);
  reduce(packet, MPI_Allreduce);
  if (const std::exception_ptr failure = packet.operator_failure()) throw_known(failure);
  return packet.forest();
}

Forest Ranks::merge_earlier(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                            Index total) {
  Packet packet(summary.verb, own, combiner, total);
  agree(summary);
  reduce(packet, MPI_Exscan);
  if (rank == 0) return combiner.empty_forest();
  if (const std::exception_ptr failure = packet.operator_failure()) std::rethrow_exception(failure);
  return packet.forest();
}

void Ranks::spread_exception() {
  if (std::current_exception() == known_) return;
  known_ = std::current_exception();
  (void)failure_of(count({.ranks_from_failure = size - rank}), current_error());
}

void Ranks::reduce(Packet& packet, decltype(&MPI_Allreduce) collective) const {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(packet.bytes().size()), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  Packet::active = &packet;
  collective(MPI_IN_PLACE, packet.bytes().data(), 1, type, join_, communicator);
  Packet::active = nullptr;
  MPI_Type_free(&type);
}

// Collective. `own` matters on the failed rank alone.
Error Ranks::failure_of(const Vote& all, const Error& own) const {
  const int failed_rank = size - static_cast<int>(all.ranks_from_failure);
  struct {
    ErrorCode code;
    std::array<char, 2048> text;
  } message{own.code(), {}};
  std::string_view(own.what()).copy(message.text.data(), message.text.size() - 1);
  MPI_Bcast(&message, sizeof(message), MPI_BYTE, failed_rank, communicator);
  return {message.code, fmt::format("on rank {}: {}", failed_rank, message.text.data())};
}

// Collective.
Error Ranks::difference(const CallSummary& own) const {
  std::vector<CallSummary> all(static_cast<std::size_t>(size));
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, communicator);
  const CallSummary& a = all.front();
  const auto b = std::ranges::find_if(all, [&](const CallSummary& each) { return each != a; });
  const auto error = [&](ErrorCode code, const std::string& how) {
    return Error(code, fmt::format("{}: ranks 0 and {} {}", own.verb, b - all.begin(), how));
  };
  if (std::string_view(a.verb) != b->verb) {
    return error(ErrorCode::InvalidArgument,
                 fmt::format("make different calls: {} and {}", a.verb, b->verb));
  }
  if (a.partition != b->partition) {
    return error(ErrorCode::InvalidArgument, "pass different partitions");
  }
  if (!std::ranges::equal(a.row_extents, b->row_extents)) {
    return error(ErrorCode::ShapeMismatch, fmt::format("pass rows of different shapes: {} and {}",
                                                       describe_rows(a), describe_rows(*b)));
  }
  return error(ErrorCode::InvalidArgument,
               "differ in their types, outputs, windows, bins, row counts or root");
}

void Ranks::throw_known(const std::exception_ptr& error) {
  known_ = error;
  std::rethrow_exception(error);
}

}  // namespace trine::detail
