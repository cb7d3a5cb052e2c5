#include "mpi/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string>

#include "message.hpp"

namespace trine::detail {
namespace {

constexpr int nobody = std::numeric_limits<int>::max();

// What some neighbouring ranks report. The largest nodes of `covered` follow it, left to right.
struct Report {
  CallSummary summary;
  Range covered{};
  int failed_rank = nobody;  // the first
  bool calls_differ = false;
  bool operator_threw = false;
  bool flag = false;
};

// An agreement has room for the nodes of 2^35 - 1 doubles.
constexpr std::size_t agreement_bytes = sizeof(Report) + 70 * sizeof(double);

MPI_Datatype block_type(std::size_t bytes) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  return type;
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
  explicit Packet(const Report& own, std::size_t bytes = agreement_bytes)
      : summary_(own.summary), bytes_(std::max(bytes, agreement_bytes)) {
    std::memcpy(bytes_.data(), &own, sizeof(Report));
  }

  Packet(const CallSummary& summary, const Forest& own, const Combiner& combiner, Index total)
      : Packet({summary},
               sizeof(Report) + slot_count(std::max(total, Index{1})) * combiner.value_bytes) {
    combiner_ = &combiner;
    write(report(), &own, bytes_.data());
  }

  [[nodiscard]] const CallSummary& summary() const { return summary_; }
  [[nodiscard]] std::vector<std::byte>& bytes() { return bytes_; }
  [[nodiscard]] Report report() const { return Forest::load<Report>(bytes_.data()); }

  [[nodiscard]] Forest forest() const {
    Forest result = combiner_->empty_forest();
    add_nodes(bytes_.data(), result);
    return result;
  }

  // Null unless the operator threw on some rank.
  [[nodiscard]] std::exception_ptr operator_failure() const {
    if (!report().operator_threw) return nullptr;
    if (thrown_) return thrown_;
    return std::make_exception_ptr(
        Error(ErrorCode::OtherRank,
              fmt::format("{}: the operator threw on another rank", summary_.verb)));
  }

  // The MPI operation, which is not commutative: `left` is from the earlier ranks.
  static void join(void* left, void* right, int* count, MPI_Datatype* /*type*/) {
    if (*count > 0) active->join(static_cast<std::byte*>(left), static_cast<std::byte*>(right));
  }

  // The packet of the collective that this thread is in. An MPI operation has no context.
  static inline thread_local Packet* active = nullptr;

 private:
  void join(const std::byte* left, std::byte* right) noexcept {
    const auto a = Forest::load<Report>(left);
    const auto b = Forest::load<Report>(right);
    Report both{summary_,
                {},
                std::min(a.failed_rank, b.failed_rank),
                a.calls_differ || b.calls_differ || a.summary != summary_ || b.summary != summary_,
                a.operator_threw || b.operator_threw,
                a.flag || b.flag};
    if (combiner_ != nullptr && both.failed_rank == nobody && !both.calls_differ &&
        !both.operator_threw) {
      try {
        Forest forest = combiner_->empty_forest();
        add_nodes(left, forest);
        add_nodes(right, forest);
        write(both, &forest, right);
        return;
      } catch (...) {
        thrown_ = std::current_exception();
        both.operator_threw = true;
      }
    }
    write(both, nullptr, right);
  }

  void add_nodes(const std::byte* from, Forest& forest) const {
    const std::byte* value = from + sizeof(Report);
    for_each_node(Forest::load<Report>(from).covered, [&](Node node) {
      forest.add(node, value);
      value += combiner_->value_bytes;
    });
  }

  void write(Report report, const Forest* forest, std::byte* to) const {
    std::byte* next = to + sizeof(Report);
    if (forest != nullptr) {
      forest->visit([&](Node node, const void* value) {
        report.covered = hull(report.covered, node.range());
        next = std::copy_n(static_cast<const std::byte*>(value), combiner_->value_bytes, next);
      });
    }
    std::memcpy(to, &report, sizeof(Report));
  }

  CallSummary summary_;
  std::vector<std::byte> bytes_;
  const Combiner* combiner_ = nullptr;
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
  agreement_type_ = block_type(agreement_bytes);
}

Ranks::~Ranks() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0) return;
  MPI_Type_free(&agreement_type_);
  MPI_Op_free(&join_);
  MPI_Comm_free(&communicator);
}

bool Ranks::agree(const CallSummary& summary, bool flag) {
  Packet packet({.summary = summary, .flag = flag});
  settle(packet);
  return packet.report().flag;
}

Forest Ranks::merge_all(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                        Index total) {
  Packet packet(summary, own, combiner, total);
  if (packet.bytes().size() > agreement_bytes) agree(summary);
  settle(packet);
  return packet.forest();
}

Forest Ranks::merge_earlier(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                            Index total) {
  Packet packet(summary, own, combiner, total);
  agree(summary);
  reduce(packet, MPI_Exscan);
  if (rank == 0) return combiner.empty_forest();
  if (const std::exception_ptr failure = packet.operator_failure()) std::rethrow_exception(failure);
  return packet.forest();
}

void Ranks::spread_exception() {
  if (std::current_exception() == known_) return;
  known_ = std::current_exception();
  Packet packet({.summary = {}, .failed_rank = rank});
  reduce(packet, MPI_Allreduce);
  (void)failure_of(packet.report().failed_rank, current_error());
}

void Ranks::reduce(Packet& packet, decltype(&MPI_Allreduce) collective) const {
  const bool usual = packet.bytes().size() == agreement_bytes;
  MPI_Datatype type = usual ? agreement_type_ : block_type(packet.bytes().size());
  Packet::active = &packet;
  collective(MPI_IN_PLACE, packet.bytes().data(), 1, type, join_, communicator);
  Packet::active = nullptr;
  if (!usual) MPI_Type_free(&type);
}

void Ranks::settle(Packet& packet) {
  reduce(packet, MPI_Allreduce);
  const Report all = packet.report();
  if (all.failed_rank != nobody) {
    throw_known(std::make_exception_ptr(failure_of(all.failed_rank, {ErrorCode::OtherRank, ""})));
  }
  if (all.calls_differ) throw_known(std::make_exception_ptr(difference(packet.summary())));
  if (all.operator_threw) throw_known(packet.operator_failure());
}

// Collective. `own` matters on the failed rank alone.
Error Ranks::failure_of(int failed_rank, const Error& own) const {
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
    return error(ErrorCode::ShapeMismatch,
                 fmt::format("pass rows of different shapes: {} and {}",
                             fmt::join(a.row_extents, " x "), fmt::join(b->row_extents, " x ")));
  }
  return error(ErrorCode::InvalidArgument,
               "differ in their types, outputs, windows, bins, row counts or root");
}

void Ranks::throw_known(const std::exception_ptr& error) {
  known_ = error;
  std::rethrow_exception(error);
}

}  // namespace trine::detail
