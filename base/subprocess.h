#ifndef HLOFUZZ_BASE_SUBPROCESS_H_
#define HLOFUZZ_BASE_SUBPROCESS_H_

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace hlofuzz {

// Runtimes reserve far more address space than they use. This turns a worker's
// limit on that into one on data.
void LimitDataRatherThanAddressSpace();

// Another program, which may crash or hang. It and its children die with this
// object, or this process. If it fails, the error is Aborted for a crash,
// ResourceExhausted if it was told to end, DeadlineExceeded for a hang, and
// else Internal. It holds the end of what it wrote to standard error, and for a
// process that ended, its Ending.
//
// The time up to a deadline is counted by a WorkClock, so a read may outlast
// its deadline on a busy machine.
class Subprocess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // Standard error goes to the file `log`. Standard input is the file `input`,
  // or without one, what Send sends.
  static absl::StatusOr<std::unique_ptr<Subprocess>> Start(
      const std::vector<std::string>& command, const std::filesystem::path& log,
      const std::filesystem::path& input = {});
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  // It also empties the log.
  void Send(absl::string_view line) const;

  // Without the line break. After an error, the process is gone.
  absl::StatusOr<std::string> ReadLine(Deadline deadline);
  // All of standard output, once the process has exited with status 0.
  absl::StatusOr<std::string> ReadToEnd(Deadline deadline);

  // The error for a child of the process that died of a signal, with what it
  // wrote.
  absl::Status DeathBy(int signal) const;

 private:
  Subprocess(pid_t pid, int socket, int lifeline, std::filesystem::path log)
      : pid_(pid), socket_(socket), lifeline_(lifeline), log_(std::move(log)) {}

  struct TimeLimit;

  // False at the end of the output.
  absl::StatusOr<bool> ReadMore(TimeLimit& limit);
  absl::Status Wait(TimeLimit& limit);
  absl::Status Enforce(TimeLimit& limit);
  absl::Status Fail(absl::StatusCode code, absl::string_view what);
  std::string EndOfLog() const;
  void Kill();

  pid_t pid_;
  int socket_;
  int lifeline_;
  std::filesystem::path log_;
  std::string output_;
};

// Runs a command with the file `input` on standard input, and gives its output.
absl::StatusOr<std::string> RunToEnd(
    const std::vector<std::string>& command, const std::filesystem::path& log,
    std::chrono::milliseconds timeout,
    const std::filesystem::path& input = "/dev/null");

}  // namespace hlofuzz

#endif  // HLOFUZZ_BASE_SUBPROCESS_H_
