// What only shows in a process of its own: threads, the environment, fork and exit.
// A case runs this program again, and there names the scenario in SCENARIO.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "support/modes.hpp"
#include "support/runner.hpp"
#include "support/stand_in.hpp"

using trine::Array;
using trine::Index;
using trine::indices;
using trine::Mode;

namespace {

struct Costly {
  TRINE_HD double operator()(Index i) const {
    auto value = static_cast<double>(i);
    for (int step = 0; step < 2000; ++step) value = trine::math::sqrt(value + 2);
    return value;
  }
};

struct Store {
  float* target;
  TRINE_HD void operator()(float& cell) const { cell = target != nullptr ? (*target = 1) : 2; }
};

// Gives another value each time.
struct Drift {
  float* calls;
  TRINE_HD void operator()(float& cell) const { cell = ++*calls; }
};

Array<float> global(1000, "global");

long thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

void work(trine::Where where) {
  for (int round = 0; round < 3; ++round) trine::sum(where, Costly{}, indices(1000));
}

void report_fork(Mode mode) {
  work(mode);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    try {
      work(mode);
      std::puts("worked");
    } catch (const trine::Error& error) {
      std::puts(error.what());
    }
    work(Mode::SingleCpu);
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): the child has one thread
  }
  int status = 0;
  waitpid(child, &status, 0);
  work(mode);
  std::printf("child status %d\n", status);
}

void report_kernel_fault(Mode mode) {
  Array<float> lost(10);
  trine::for_each(mode, Store{reinterpret_cast<float*>(8)}, trine::out(lost));
  try {
    trine::wait(mode);
  } catch (const trine::Error& error) {
    std::puts(error.what());
  }
  std::printf("host sum %g\n", trine::sum(Mode::ParallelCpu, std::vector(10, 1.F)));
}

void leave_address_space(rlim_t mebibytes) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * static_cast<rlim_t>(getpagesize()) + (mebibytes << 20);
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_AS, &limit);
}

// The limit does not bind root.
void forbid_threads() {
  constexpr uid_t nobody = 65534;
  const rlimit limit{1, 1};
  if (getuid() == 0 && setuid(nobody) != 0) return;
  setrlimit(RLIMIT_NPROC, &limit);
}

void go_back_and_forth(Mode mode) {
  const trine::Executor gpu = support::gpu_or_stand_in(mode);
  Array<float> restless(250'000, "a \"b\"\n{}\x01\xff\u00e9");
  std::vector<float> own(1000);
  for (int step = 0; step < 5; ++step) {
    const trine::Label label("step {} \"%s\"\n");
    trine::for_each(gpu, Store{}, trine::inout(restless));
    restless.write()[0] = 1;
  }
  for (int step = 0; step < 4; ++step) trine::sum(gpu, own);
  trine::sum(Mode::SingleCpu, Costly{}, indices(20'000));
  trine::record(gpu, [&] { trine::for_each(gpu, Store{}, trine::out(global)); }).replay(3);
}

void run_scenario(const std::string& name, Mode mode) {
  if (name == "threads") {
    work(trine::Executor{mode, {.threads = std::atoi(std::getenv("WANTED"))}});
    std::printf("%ld threads, cuda %d\n", thread_count(), trine::stats().cuda_initialized);
  } else if (name == "cramped") {
    const char* left = std::getenv("MEBIBYTES");
    left != nullptr ? leave_address_space(std::stoul(left)) : forbid_threads();
    work(mode);
    std::printf("%g\n", trine::sum(mode, std::vector(100'000, 1.F)));
  } else if (name == "global") {
    trine::for_each(mode, Store{}, trine::out(global));
  } else if (name == "trace") {
    Array<float> labelled(std::vector(5, 1.F), "a {} %s\n");
    trine::for_each(mode, Store{}, trine::inout(labelled));
    trine::sum(Mode::SingleCpu, labelled);
  } else if (name == "profile") {
    go_back_and_forth(mode);
  } else if (name == "replay") {
    std::vector<float> on_host(5);
    trine::record(mode, [&] { trine::for_each(mode, Store{}, trine::out(global)); }).replay();
    trine::record(mode, [&] { trine::for_each(mode, Store{}, trine::out(on_host)); }).replay();
  } else if (name == "drift") {
    float calls = 0;
    for (int round = 0; round < 3; ++round)
      trine::for_each(mode, Drift{&calls}, trine::out(global));
  } else if (name == "fork") {
    report_fork(mode);
  } else if (name == "default") {
    std::printf("%s\n%s\n", to_string(mode).c_str(),
                trine::why_unavailable(Mode::ParallelGpu).c_str());
  } else if (name == "fault") {
    report_kernel_fault(mode);
  }
}

// What the scenario printed, and then its exit status.
std::string scenario(const std::string& name, Mode mode, const std::string& variables = "") {
  const std::string command =
      "env -u TRINE_COMPARE -u TRINE_PROFILE -u TRINE_THREADS -u TRINE_TRACE TRINE_MODE=" +
      to_string(mode) + " SCENARIO=" + name + " " + variables + " '" +
      std::filesystem::read_symlink("/proc/self/exe").string() + "' 2>&1; echo exit $?";
  std::FILE* pipe = popen(command.c_str(), "r");
  std::array<char, 4096> text{};
  const std::size_t size = std::fread(text.data(), 1, text.size(), pipe);
  pclose(pipe);
  return {text.data(), size};
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("a cap limits the threads that are created") {
  const auto threads = [](Mode mode, const std::string& variables) {
    const std::string text = scenario("threads", mode, variables);
    CHECK(has(text, "cuda 0\nexit 0"));
    return std::stoi(text);
  };
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  CHECK(threads(Mode::SingleCpu, "WANTED=4") == 1);
  CHECK(threads(Mode::ParallelCpu, "WANTED=1") == 1);
  CHECK(threads(Mode::ParallelCpu, "WANTED=0 TRINE_THREADS=1") == 1);
  CHECK(threads(Mode::ParallelCpu, "WANTED=8 TRINE_THREADS=' 2 '") <= 2);
  CHECK(threads(Mode::ParallelCpu, "WANTED=3") <= 3);
  CHECK(threads(Mode::ParallelCpu, "WANTED=1000") <= cores);
}

// A sanitizer needs both for itself.
#if !defined(__SANITIZE_ADDRESS__)
TEST_CASE("with little address space, or no thread to spare, a call uses fewer threads") {
  for (const std::string left : {"2", "4", "8", "16", "32", "50", "150", "300"})
    CHECK(scenario("cramped", Mode::ParallelCpu, "MEBIBYTES=" + left) == "100000\nexit 0\n");
  CHECK(scenario("cramped", Mode::ParallelCpu) == "100000\nexit 0\n");
}
#endif

TEST_CASE("a bad environment value is named") {
  const auto outcome = [](const std::string& variables) {
    return scenario("global", Mode::SingleCpu, variables);
  };
  CHECK(outcome("TRINE_THREADS= TRINE_CPU_TARGET=AVX-512 TRINE_TRACE=off") == "exit 0\n");
  CHECK(has(outcome("TRINE_THREADS=0"), "TRINE_THREADS is \"0\""));
  CHECK(has(outcome("TRINE_THREADS=4x"), "TRINE_THREADS is \"4x\""));
  CHECK(has(outcome("TRINE_THREADS=99999999999"), "TRINE_THREADS"));
  CHECK(has(outcome("TRINE_CPU_TARGET=sse"), "baseline, avx2, avx512"));
  CHECK(has(outcome("TRINE_MODE=fast"), "TRINE_MODE value \"fast\""));
  CHECK(has(outcome("TRINE_TRACE=loud"), "TRINE_TRACE"));
  CHECK(has(outcome("TRINE_COMPARE=2"), "TRINE_COMPARE value \"2\""));
}

TEST_CASE("TRINE_COMPARE throws, or warns once for each routine") {
  const std::string thrown = scenario("drift", Mode::SingleCpu, "TRINE_COMPARE=on");
  CHECK(has(thrown,
            "argument 1 (\"global\") at index 0 is 1001 (0x447a4000) against 1 (0x3f800000)"));
  CHECK(has(thrown, "exit 1"));
  const std::string warned = scenario("drift", Mode::SingleCpu, "TRINE_COMPARE=' Warn'");
  CHECK(warned == "trine: " + thrown.substr(0, thrown.size() - 2) + "0\n");
}

TEST_GPU("the trace tells whether a replay is a graph, and why not") {
  const std::string text = scenario("replay", mode, "TRINE_TRACE=1");
  CHECK(has(text, "trine: replay calls=1 as=graph\n"));
  CHECK(has(text, "as=calls why=\"argument 1 of for_each is a host range\"\n"));
}

TEST_MODES("a global Array outlives main in silence") {
  CHECK(scenario("global", mode) == "exit 0\n");
}

TEST_MODES("the trace has a line for each call and each transfer") {
  const std::string text = scenario("trace", mode, "TRINE_TRACE=1");
  CHECK(has(text, "trine: call verb=for_each mode=" + to_string(mode) + " elements=5 time="));
  CHECK(has(text, "Store\"\n"));
  CHECK(has(text, "verb=sum mode=single-cpu"));
  for (const std::string direction : {"to-device", "to-host"}) {
    CHECK(has(text, R"(label="a {} %s\n" bytes=20 direction=)" + direction + " why=") ==
          (mode == Mode::ParallelGpu));
  }
}

TEST_MODES("the profile has a row for each routine, dearest first, and finds repeated copies") {
  const std::string text = scenario("profile", mode, "TRINE_PROFILE=1");
  INFO(text);
  const auto row = [&](const std::string& name) {
    std::istringstream line(text.substr(text.rfind('\n', text.find(name))));
    return std::vector<double>(std::istream_iterator<double>(line), {});
  };
  const auto step = row(R"(parallel-gpu  "step {} \"%s\"\n": for_each with )");
  REQUIRE(step.size() == 7);
  CHECK((step[0] == 5 && step[1] > step[2] && step[3] == 10 && step[5] == 4 && step[6] == 0));
  CHECK(row("views and lent pointers").back() == 5);
  CHECK(row("parallel-gpu  replay").at(3) == 0.012);
  CHECK((text.find("Costly") < text.find("replay")) == (row("Costly")[1] > row("replay")[1]));
  CHECK(has(text, R"(Array "a \"b\"\n{}\x01\xff)"));
  CHECK(has(text, "of 1.000 MB, crossed the bus again and again"));
  CHECK(has(text, "Your own memory crossed the bus again and again, in 4 calls of sum"));
  CHECK(!has(text, "global"));
}

TEST_MODES("the timeline is JSON, with calls, copies and kernels") {
  const auto path =
      std::filesystem::temp_directory_path() / ("trine " + std::to_string(getpid()) + ".json");
  CHECK(scenario("profile", mode, "TRINE_PROFILE='" + path.string() + "'") == "exit 0\n");
  const std::string check = R"(import json, sys
events = json.load(open(sys.argv[1], encoding="utf-8"))["traceEvents"]
kinds = [event.get("cat") for event in events]
assert (kinds.count("call"), kinds.count("kernel"), kinds.count("copy")) == (11, 10, 13), kinds
assert "a \"b\"\n{}\x01\xff\xe9" in [event["args"].get("label") for event in events]
assert "device 0" in [event["args"].get("name") for event in events]
assert all(event["ts"] >= 0 and event["dur"] >= 0 for event in events if event["ph"] == "X"))";
  CHECK(std::system(("python3 -c '" + check + "' '" + path.string() + "'").c_str()) == 0);
  std::filesystem::remove(path);
  CHECK(has(scenario("global", mode, "TRINE_PROFILE=/no/such/folder.json"), "cannot be written"));
  CHECK(has(scenario("global", mode, "TRINE_PROFILE=table"), "name of a .json file"));
}

TEST_MODES("an error names the routine and the label, also in a replay") {
  Array<float> five(5);
  const Array<int> bad(std::vector{9});
  const auto first = trine::out(trine::slice(global, 0, 1));
  CHECK_ERROR(ShapeMismatch, "Costly)",
              trine::transform(mode, Costly{}, indices(4), trine::out(five)));
  trine::Recording lookup;
  {
    const trine::Label outer("outer");
    {
      const trine::Label inner("look\nup");
      lookup = trine::record(mode, [&] { trine::gather(mode, bad, five, first); });
      CHECK_ERROR(OutOfRange, R"((in "look\nup": gather))",
                  (trine::gather(mode, bad, five, first), trine::wait(mode)));
    }
    const auto view = five.read();
    CHECK_ERROR(Busy, R"((in "outer": for_each with )",
                trine::for_each(mode, Store{}, trine::out(five)));
  }
  if (mode != Mode::ParallelGpu) CHECK_ERROR(OutOfRange, "look", lookup.replay());
}

TEST_MODES("after a fork, a mode works or says why not") {
  const std::string text = scenario("fork", mode);
  CHECK((has(text, "worked") || (mode != Mode::SingleCpu && has(text, "forked"))));
  CHECK(has(text, "child status 0\nexit 0"));
}

TEST_GPU("a kernel's fault comes at the next wait, and the CPU modes go on") {
  const std::string text = scenario("fault", mode);
  for (const char* part :
       {"cudaErrorIllegalAddress", "under way: for_each with", "Store", "host pointer"})
    CHECK_MESSAGE(has(text, part), text);
  CHECK(has(text, "host sum 10\nexit 0"));
}

// Forcing the driver to compile PTX, and forbidding that too, leaves it no code to run.
TEST_GPU("a GPU that cannot run this file's kernels is not the default mode") {
  const std::string text =
      scenario("default", mode,
               "TRINE_MODE= CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1");
  CHECK_MESSAGE(has(text, "parallel-cpu\nparallel-gpu cannot run: device 0"), text);
}

int main(int argc, char** argv) {
  const char* name = std::getenv("SCENARIO");
  if (name == nullptr) return support::run_cases(argc, argv);
  try {
    run_scenario(name, trine::default_mode());
    return 0;
  } catch (const trine::Error& error) {
    std::puts(error.what());
    return 1;
  }
}
