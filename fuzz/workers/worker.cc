#include "fuzz/workers/worker.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/ending.h"
#include "base/status.h"
#include "base/temporaries.h"
#include "fuzz/targets/time_limit.h"
#include "fuzz/workers/janitor.h"
#include "fuzz/workers/verdict_line.h"

namespace hlofuzz {
namespace {

// Verdicts share the socket with all that the code under test prints.
constexpr absl::string_view kVerdictMark = "\x1everdict ";
constexpr size_t kMaxOutputBytes = 4000;
constexpr int kHarnessTimeFactor = 30;

void SetUpChild(pid_t parent, int socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  // Ctrl-C is for the parent to act on, and is no crash.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, SIG_IGN);
  dup2(socket, STDOUT_FILENO);
  dup2(socket, STDERR_FILENO);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

// Says whether that is the limit in force, rather than a lower one of the
// user's.
bool LimitMemoryTo(rlim_t bytes) {
  rlimit memory = {};
  getrlimit(RLIMIT_AS, &memory);
  rlimit data = {};
  getrlimit(RLIMIT_DATA, &data);
  const bool is_lowest = bytes <= std::min(memory.rlim_cur, data.rlim_cur);
  // AddressSanitizer reserves terabytes. A program may link it, and yet use a
  // build of this library that was compiled without it.
  if (dlsym(RTLD_DEFAULT, "__asan_init") == nullptr) {
    memory.rlim_cur = std::min(bytes, memory.rlim_cur);
    setrlimit(RLIMIT_AS, &memory);
  }
  return is_lowest;
}

}  // namespace

struct Worker::Heartbeat {
  std::atomic<uint64_t> beat = 0;
  std::atomic<Party> party = Party::kHarness;
  std::atomic<bool> finished = false;
  std::atomic<bool> is_out_of_memory = false;
  // See TimeFactorOf.
  std::atomic<double> time_factor = 1;
  // Of the current stage.
  std::atomic<double> share_done = 0;
  // While the worker lives, a reader may see parts of two names.
  std::array<char, 256> stage = {};
};

void Worker::Link::Enter(Party party, absl::string_view stage) const {
  Heartbeat& heartbeat = *worker_.heartbeat_;
  heartbeat
      .stage[stage.copy(heartbeat.stage.data(), heartbeat.stage.size() - 1)] =
      0;
  heartbeat.party = party;
  heartbeat.share_done = 0;
  ++heartbeat.beat;
}

void Worker::Link::Advance(double share) const {
  worker_.heartbeat_->share_done.store(share, std::memory_order_relaxed);
}

void Worker::Link::Begin(const Module& module) const {
  worker_.heartbeat_->time_factor = TimeFactorOf(module);
}

void Worker::Link::Send(const Verdict& verdict) const {
  Enter(Party::kHarness, "worker");
  const std::string line =
      absl::StrCat("\n", kVerdictMark, VerdictToLine(verdict), "\n");
  for (absl::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(worker_.socket_, rest.data(), rest.size());
    HLO_CHECK(written >= 0 || errno == EINTR);
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void Worker::Link::SendLast(const Verdict& verdict) const {
  worker_.heartbeat_->finished = true;
  Send(verdict);
  _exit(0);
}

bool Worker::is_listening() const { return !ended() && !heartbeat_->finished; }

std::string Worker::Activity() const {
  const auto percent = static_cast<int>(100 * heartbeat_->share_done);
  return absl::StrCat(heartbeat_->stage.data(),
                      percent > 0 ? absl::StrCat(", ", percent, "%") : "");
}

std::optional<std::string> Worker::Link::Receive() const {
  std::string request;
  for (char next = 0; read(worker_.socket_, &next, 1) == 1; request += next) {
    if (next == 0) return request;
  }
  return std::nullopt;
}

void Worker::Send(const std::string& request) const {
  // If the process is dead, the next Poll says so.
  send(socket_, request.c_str(), request.size() + 1, MSG_NOSIGNAL);
}

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(
    const WorkerLimits& limits, absl::FunctionRef<void(const Link&)> work) {
  const auto failure = [] {
    return InvalidArgument("cannot start a worker process: ",
                           std::strerror(errno));
  };
  std::unique_ptr<Worker> worker(new Worker(limits));
  void* shared = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return failure();
  worker->heartbeat_ = new (shared) Heartbeat;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return failure();
  worker->socket_ = ends[0];
  std::fflush(nullptr);
  const pid_t parent = getpid();
  worker->pid_ = fork();
  if (worker->pid_ == 0) {
    close(std::exchange(worker->socket_, ends[1]));
    SetUpChild(parent, ends[1]);
    worker->WatchMemory(!LimitMemoryTo(limits.bytes));
    const Link link(*worker);
    link.Enter(Party::kHarness, "worker");
    work(link);
    worker->heartbeat_->finished = true;
    _exit(0);
  }
  close(ends[1]);
  if (worker->pid_ < 0) return failure();
  worker->clock_ = WorkClock(worker->pid_);
  return worker;
}

void Worker::WatchMemory(bool is_limited_from_outside) const {
  // The handler takes no arguments, and a process is at most one worker.
  static Heartbeat* heartbeat = nullptr;
  static bool has_gigabytes = false;
  heartbeat = heartbeat_;
  has_gigabytes = !is_limited_from_outside;
  std::set_new_handler([] {
    // Code that needs all of that for a small case has run away.
    if (has_gigabytes && heartbeat->party == Party::kUnderTest &&
        heartbeat->time_factor == 1)
      throw std::bad_alloc();
    heartbeat->is_out_of_memory = true;
    _exit(1);
  });
}

Worker::~Worker() {
  if (!ended()) Reap();
  if (socket_ >= 0) close(socket_);
  if (heartbeat_ != nullptr) munmap(heartbeat_, sizeof(Heartbeat));
}

void Worker::Poll(absl::Span<Worker* const> workers) {
  std::vector<pollfd> sockets;
  for (const Worker* worker : workers) {
    sockets.push_back(
        {.fd = worker->ended() ? -1 : worker->socket_, .events = POLLIN});
  }
  poll(sockets.data(), sockets.size(), WorkClock::kPeriod.count());
  for (size_t i = 0; i < workers.size(); ++i) {
    if (sockets[i].revents != 0) workers[i]->Read();
    if (!workers[i]->ended()) workers[i]->CheckForHang();
  }
}

void Worker::Read() {
  std::array<char, 1 << 16> buffer;
  const ssize_t got = read(socket_, buffer.data(), buffer.size());
  if (got < 0 && errno == EINTR) return;
  const ssize_t count = std::max<ssize_t>(got, 0);
  unread_.append(buffer.data(), count);
  absl::string_view rest = unread_;
  for (size_t end = 0; (end = rest.find('\n')) != absl::string_view::npos;
       rest.remove_prefix(end + 1)) {
    absl::string_view line = rest.substr(0, end + 1);
    if (absl::ConsumePrefix(&line, kVerdictMark)) {
      verdicts_.push_back(VerdictFromLine(absl::StripSuffix(line, "\n")));
      output_.clear();
    } else if (output_.size() < kMaxOutputBytes) {
      absl::StrAppend(&output_, line.substr(0, kMaxOutputBytes));
    }
  }
  unread_.erase(0, unread_.size() - rest.size());
  if (count > 0) return;

  const int status = Reap();
  if (heartbeat_->finished) return;
  if (heartbeat_->is_out_of_memory) return GiveUp("out of memory");
  const Ending ending = Ending::OfWaitStatus(status, TakeOutput());
  BlameCurrentStage(kind::kCrash, ending.ToString());
  verdicts_.back().ending = ending;
}

void Worker::CheckForHang() {
  const Party party = heartbeat_->party;
  const uint64_t beat = heartbeat_->beat;
  if (std::exchange(last_beat_, beat) != beat) clock_ = WorkClock(pid_);
  const std::chrono::duration<double> limit =
      heartbeat_->time_factor.load() *
      (party == Party::kHarness
           ? std::max(limits_.time, WorkerLimits().time) * kHarnessTimeFactor
           : limits_.time);
  const absl::Status status =
      clock_.Check(std::chrono::duration_cast<WorkClock::Duration>(limit));
  if (status.ok()) return;
  Reap();
  if (Declines(status)) return GiveUp(status.message());
  const std::string output = TakeOutput();
  BlameCurrentStage(kind::kHang,
                    absl::StrCat("no answer in ", limit.count(), " s",
                                 output.empty() ? "" : "\n", output));
}

int Worker::Reap() {
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  RemoveTemporariesOf(std::exchange(pid_, -1), limits_.scratch);
  ReapOrphans();
  return status;
}

std::string Worker::TakeOutput() {
  return std::string(absl::StripAsciiWhitespace(
      std::exchange(output_, "") + unread_.substr(0, kMaxOutputBytes)));
}

void Worker::BlameCurrentStage(absl::string_view kind, std::string detail) {
  died_ = true;
  verdicts_.push_back({.outcome = Verdict::Outcome::kFinding,
                       .kind = std::string(heartbeat_->party == Party::kHarness
                                               ? kind::kInternal
                                               : kind),
                       .blame = heartbeat_->stage.data(),
                       .detail = std::move(detail),
                       .stage = heartbeat_->stage.data()});
}

void Worker::GiveUp(absl::string_view reason) {
  died_ = true;
  verdicts_.push_back(
      {.outcome = Verdict::Outcome::kUnjudged,
       .blame = heartbeat_->stage.data(),
       .detail = absl::StrCat(reason, ", in ", heartbeat_->stage.data())});
}

}  // namespace hlofuzz
