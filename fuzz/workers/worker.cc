#include "fuzz/workers/worker.h"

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
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/temporaries.h"
#include "fuzz/workers/janitor.h"
#include "fuzz/workers/verdict_line.h"

namespace hlofuzz {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

// Verdicts share the socket with all that the code under test prints.
constexpr absl::string_view kVerdictMark = "\x1everdict ";
constexpr size_t kMaxOutputBytes = 4000;
constexpr int kHarnessTimeFactor = 30;
constexpr auto kPollTime = 100ms;

void SetUpChild(pid_t parent, int socket,
                [[maybe_unused]] const WorkerLimits& limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  // Ctrl-C is for the parent to act on, and is no crash.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, SIG_IGN);
  dup2(socket, STDOUT_FILENO);
  dup2(socket, STDERR_FILENO);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
#if !__has_feature(address_sanitizer)
  rlimit memory = {};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = std::min<rlim_t>(limits.bytes, memory.rlim_cur);
  setrlimit(RLIMIT_AS, &memory);
#endif
}

}  // namespace

struct Worker::Heartbeat {
  std::atomic<uint64_t> beat = 0;
  std::atomic<Party> party = Party::kHarness;
  std::atomic<bool> finished = false;
  // Read only once the worker is dead.
  std::array<char, 256> stage = {};
};

void Worker::Link::Enter(Party party, absl::string_view stage) const {
  Heartbeat& heartbeat = *worker_.heartbeat_;
  heartbeat
      .stage[stage.copy(heartbeat.stage.data(), heartbeat.stage.size() - 1)] =
      0;
  heartbeat.party = party;
  ++heartbeat.beat;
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
    SetUpChild(parent, ends[1], limits);
    const Link link(*worker);
    link.Enter(Party::kHarness, "worker");
    work(link);
    worker->heartbeat_->finished = true;
    _exit(0);
  }
  close(ends[1]);
  if (worker->pid_ < 0) return failure();
  return worker;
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
  poll(sockets.data(), sockets.size(), kPollTime.count());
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
  BlameCurrentStage(kind::kCrash,
                    WIFSIGNALED(status)
                        ? absl::StrCat("signal ", WTERMSIG(status), " (",
                                       strsignal(WTERMSIG(status)), ")")
                        : absl::StrCat("exit status ", WEXITSTATUS(status)));
}

void Worker::CheckForHang() {
  // Time in which this process was suspended or busy does not count.
  const auto now = std::chrono::steady_clock::now();
  stalled_for_ += std::min<std::chrono::steady_clock::duration>(
      now - std::exchange(last_check_, now), 2 * kPollTime);
  const Party party = heartbeat_->party;
  const uint64_t beat = heartbeat_->beat;
  if (std::exchange(last_beat_, beat) != beat) stalled_for_ = {};
  const auto limit =
      party == Party::kHarness
          ? std::max(limits_.time, WorkerLimits().time) * kHarnessTimeFactor
          : limits_.time;
  if (stalled_for_ <= limit) return;
  Reap();
  BlameCurrentStage(
      kind::kHang,
      absl::StrCat("no answer in ",
                   std::chrono::duration<double>(limit).count(), " s"));
}

int Worker::Reap() {
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  RemoveTemporariesOf(std::exchange(pid_, -1), limits_.scratch);
  ReapOrphans();
  return status;
}

void Worker::BlameCurrentStage(absl::string_view kind, absl::string_view what) {
  died_ = true;
  output_ += unread_.substr(0, kMaxOutputBytes);
  const absl::string_view output = absl::StripAsciiWhitespace(output_);
  verdicts_.push_back(
      {.outcome = Verdict::Outcome::kFinding,
       .kind = std::string(
           heartbeat_->party == Party::kHarness ? kind::kInternal : kind),
       .blame = heartbeat_->stage.data(),
       .detail = absl::StrCat(what, output.empty() ? "" : "\n", output),
       .stage = heartbeat_->stage.data()});
}

}  // namespace hlofuzz
