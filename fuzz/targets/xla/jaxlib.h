#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_JAXLIB_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_JAXLIB_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/subprocess.h"
#include "base/temporaries.h"
#include "fuzz/targets/target.h"

namespace hlofuzz {

// One of the modules that XLA wrote out while it compiled.
struct Dump {
  std::filesystem::path file;
  // The stage that made it: "import", or a pass. Empty if it only marks a
  // place.
  std::string after;
  // The pass that came next, or empty.
  std::string before;
};

// Real XLA, in a Python process that runs worker.py. The process starts when it
// is first needed, and again after it has died. Errors are as Target::Run's.
class Jaxlib {
 public:
  // For `dumped_passes`. To XLA, the first means only the passes that changed
  // something.
  static constexpr char kChanges[] = ".*";
  static constexpr char kEveryPass[] = ".+";

  struct Request {
    // A regular expression.
    std::string dumped_passes;
    std::string disabled_pass;
  };

  explicit Jaxlib(const TargetOptions& options)
      : options_(options), scratch_(options.scratch) {}

  absl::Status Start();

  // Sets the case for the calls below.
  absl::Status Load(const Module& module, absl::Span<const Literal> inputs);
  const std::string& loaded_text() const { return text_; }

  // Gives the result's arrays in one tuple.
  absl::StatusOr<Literal> Execute(const Request& request);
  // Gives the module as it is after XLA's HLO passes.
  absl::StatusOr<std::string> Optimize(const Request& request);

  // Only for the dumps, of which some come after those of Optimize.
  absl::Status Compile(const Request& request) {
    return Ask("compile", request);
  }
  // Only for the names of the dumps.
  absl::Status Survey() { return Ask("survey", {.dumped_passes = kChanges}); }

  // Goes on in a fresh process.
  void Renew() { Ask("renew", {}).IgnoreError(); }

  // Of the last request, in order.
  std::vector<Dump> dumps() const;
  // How far it got: "import", "compile" or "execute".
  const std::string& phase() const { return phase_; }
  bool finished_passes() const;
  // Such as "jaxlib 0.10.2".
  const std::string& version() const { return version_; }

 private:
  absl::Status Ask(absl::string_view action, const Request& request);
  absl::Status AwaitAnswer(std::chrono::milliseconds timeout);

  TargetOptions options_;
  ScratchFolder scratch_;
  std::unique_ptr<Subprocess> python_;
  std::string version_;
  std::string phase_;
  std::string text_;
  std::string input_types_;
  std::string case_flags_;
  std::vector<Shape> results_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_JAXLIB_H_
