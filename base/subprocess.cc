#include "base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/ending.h"
#include "base/files.h"
#include "base/status.h"
#include "base/work_clock.h"

namespace hlofuzz {
namespace {

constexpr size_t kMaxLogBytes = 3000;
// What a shell exits with, less the signal, if its command dies of one.
constexpr int kShellSignalBase = 128;

// Has the kernel kill this process's group once the other end of the pipe is
// closed. So what a shell starts dies too, even if its starter is killed.
void TieGroupTo(int lifeline) {
  // A shell script may reuse the low numbers.
  const int kept = fcntl(lifeline, F_DUPFD, 100);
  fcntl(kept, F_SETOWN, -getpid());
  fcntl(kept, F_SETSIG, SIGKILL);
  fcntl(kept, F_SETFL, O_ASYNC);
}

[[noreturn]] void Become(const std::vector<std::string>& command, int socket,
                         int lifeline, const std::filesystem::path& log,
                         const std::filesystem::path& input) {
  setpgid(0, 0);
  TieGroupTo(lifeline);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  dup2(input.empty() ? socket : open(input.c_str(), O_RDONLY | O_CLOEXEC),
       STDIN_FILENO);
  dup2(socket, STDOUT_FILENO);
  dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC,
            0600),
       STDERR_FILENO);
  LimitDataRatherThanAddressSpace();

  std::vector<char*> arguments;
  for (const std::string& word : command)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  _exit(127);
}

// C++ code aborts when it gets no memory, or no stack for a thread. hlofuzz
// lowers only soft limits, so a hard one is the user's.
bool RanIntoUsersLimit(absl::string_view last_words) {
  rlimit space = {};
  getrlimit(RLIMIT_AS, &space);
  constexpr absl::string_view kSigns[] = {
      "bad_alloc", "out of memory", "pthread_create", "Cannot allocate memory"};
  return space.rlim_max != RLIM_INFINITY &&
         std::ranges::any_of(kSigns, [&](absl::string_view sign) {
           return absl::StrContains(last_words, sign);
         });
}

}  // namespace

struct Subprocess::TimeLimit {
  TimeLimit(pid_t process, Deadline deadline)
      : clock(process), length(deadline - std::chrono::steady_clock::now()) {}

  WorkClock clock;
  WorkClock::Duration length;
};

void LimitDataRatherThanAddressSpace() {
  rlimit space = {};
  getrlimit(RLIMIT_AS, &space);
  if (space.rlim_cur == space.rlim_max) return;
  const rlimit data = {space.rlim_cur, space.rlim_cur};
  setrlimit(RLIMIT_DATA, &data);
  space.rlim_cur = space.rlim_max;
  setrlimit(RLIMIT_AS, &space);
}

absl::StatusOr<std::unique_ptr<Subprocess>> Subprocess::Start(
    const std::vector<std::string>& command, const std::filesystem::path& log,
    const std::filesystem::path& input) {
  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  int ends[2];
  int lifeline[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
      pipe2(lifeline, O_CLOEXEC) != 0) {
    return ResourceExhausted("cannot start ", command[0], ": ",
                             std::strerror(errno));
  }
  const pid_t pid = fork();
  if (pid == 0) Become(command, ends[1], lifeline[0], log, input);
  close(ends[1]);
  close(lifeline[0]);
  std::unique_ptr<Subprocess> process(
      new Subprocess(pid, ends[0], lifeline[1], log));
  if (pid < 0)
    return ResourceExhausted("cannot start ", command[0], ": ",
                             std::strerror(errno));
  return process;
}

Subprocess::~Subprocess() {
  Kill();
  close(socket_);
  close(lifeline_);
}

void Subprocess::Kill() {
  if (pid_ < 0) return;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, -1), nullptr, 0);
}

void Subprocess::Send(absl::string_view line) const {
  std::error_code ignored;
  std::filesystem::resize_file(log_, 0, ignored);
  // If the process is dead, the next read says so.
  const std::string text = absl::StrCat(line, "\n");
  send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
}

absl::StatusOr<std::string> Subprocess::ReadLine(Deadline deadline) {
  TimeLimit limit(pid_, deadline);
  while (output_.find('\n') == std::string::npos) {
    HLO_ASSIGN_OR_RETURN(const bool more, ReadMore(limit));
    if (more) continue;
    HLO_RETURN_IF_ERROR(Wait(limit));
    return Fail(absl::StatusCode::kAborted, "it exited");
  }
  std::string line = output_.substr(0, output_.find('\n'));
  output_.erase(0, line.size() + 1);
  return line;
}

absl::StatusOr<std::string> Subprocess::ReadToEnd(Deadline deadline) {
  TimeLimit limit(pid_, deadline);
  for (bool more = true; more;) {
    HLO_ASSIGN_OR_RETURN(more, ReadMore(limit));
  }
  HLO_RETURN_IF_ERROR(Wait(limit));
  return std::move(output_);
}

absl::Status Subprocess::Enforce(TimeLimit& limit) {
  absl::Status status = limit.clock.Check(limit.length);
  if (status.ok()) return status;
  return Fail(status.code(), absl::IsDeadlineExceeded(status)
                                 ? "no answer within --timeout"
                                 : status.message());
}

absl::StatusOr<bool> Subprocess::ReadMore(TimeLimit& limit) {
  pollfd readable = {.fd = socket_, .events = POLLIN};
  do {
    HLO_RETURN_IF_ERROR(Enforce(limit));
  } while (poll(&readable, 1, WorkClock::kPeriod.count()) <= 0);
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(socket_, buffer.data(), buffer.size());
  if (count <= 0) return false;
  output_.append(buffer.data(), count);
  if (output_.size() <= kMaxFileBytes) return true;
  return Fail(absl::StatusCode::kInternal, "its output does not end");
}

absl::Status Subprocess::Wait(TimeLimit& limit) {
  siginfo_t end = {};
  // It stays a zombie until Kill, so that no other process takes its group's
  // id.
  while (waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         end.si_pid == 0) {
    HLO_RETURN_IF_ERROR(Enforce(limit));
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (end.si_status == 0) return absl::OkStatus();
  Kill();
  const int signal = end.si_code == CLD_EXITED
                         ? end.si_status - kShellSignalBase
                         : end.si_status;
  if (signal > 0 && signal < NSIG) return DeathBy(signal);
  return Ending{.exit_status = end.si_status, .output = EndOfLog()}.ToError(
      absl::StatusCode::kInternal);
}

absl::Status Subprocess::Fail(absl::StatusCode code, absl::string_view what) {
  Kill();
  const std::string words = EndOfLog();
  return {code, absl::StrCat(what, words.empty() ? "" : "\n", words)};
}

absl::Status Subprocess::DeathBy(int signal) const {
  const Ending ending = {.signal = signal, .output = EndOfLog()};
  // Schedulers send the first three to every process of a job that they end,
  // and the kernel sends the last when the machine has no memory left.
  const bool is_from_outside = signal == SIGTERM || signal == SIGINT ||
                               signal == SIGHUP || signal == SIGKILL;
  if (is_from_outside)
    return ending.ToError(absl::StatusCode::kResourceExhausted);
  if (RanIntoUsersLimit(ending.output))
    return ResourceExhausted("out of memory, under the limit of `ulimit -v`");
  return ending.ToError(absl::StatusCode::kAborted);
}

std::string Subprocess::EndOfLog() const {
  const std::string log = ReadFile(log_).value_or("");
  // A stack trace would push the message itself out.
  absl::string_view words = absl::StripAsciiWhitespace(
      absl::string_view(log).substr(0, std::min(log.find("*** Check failure"),
                                                log.find("*** Begin stack"))));
  words.remove_prefix(words.size() - std::min(words.size(), kMaxLogBytes));
  return std::string(words);
}

absl::StatusOr<std::string> RunToEnd(const std::vector<std::string>& command,
                                     const std::filesystem::path& log,
                                     std::chrono::milliseconds timeout,
                                     const std::filesystem::path& input) {
  HLO_ASSIGN_OR_RETURN(const auto process,
                       Subprocess::Start(command, log, input));
  return process->ReadToEnd(std::chrono::steady_clock::now() + timeout);
}

}  // namespace hlofuzz
