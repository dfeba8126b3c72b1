#include "fuzz/cli/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"

namespace hlofuzz {
namespace {

constexpr std::chrono::duration<double> kLivePeriod(0.2);
constexpr std::chrono::duration<double> kShortestLogPeriod(5);
constexpr std::chrono::duration<double> kLongestLogPeriod(60);

bool CanRewriteLines() {
  return isatty(STDERR_FILENO) != 0 &&
         absl::NullSafeStringView(std::getenv("TERM")) != "dumb";
}

// A line that wraps cannot be rewritten.
size_t UsableColumns() {
  winsize size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return (size.ws_col > 0 ? size.ws_col : 80) - 1;
}

}  // namespace

Progress::Progress(const CampaignOptions& options)
    : options_(options),
      is_live_(CanRewriteLines()),
      announced_(options.earlier.findings.size()),
      next_line_(is_live_ ? kLivePeriod : kShortestLogPeriod) {}

Progress::~Progress() { Erase(); }

void Progress::Show(const CampaignSummary& so_far) {
  for (; announced_ < so_far.findings.size(); ++announced_) {
    const Finding& finding = so_far.findings[announced_];
    Erase();
    std::cerr << absl::StrCat("found ", finding.cause, ": ",
                              finding.path.string(), finding.saved.message(),
                              "\n");
  }
  const Seconds running = so_far.elapsed - options_.earlier.elapsed;
  if (running < next_line_) return;
  const std::string line = Line(so_far, running);
  if (is_live_) {
    std::cerr << absl::StrCat("\r", line.substr(0, UsableColumns()), "\033[K");
    next_line_ = running + kLivePeriod;
  } else {
    std::cerr << line + "\n";
    next_line_ = running + std::clamp<Seconds>(running / 10, kShortestLogPeriod,
                                               kLongestLogPeriod);
  }
}

std::string Progress::Line(const CampaignSummary& so_far,
                           Seconds running) const {
  const double rate =
      static_cast<double>(so_far.cases - options_.earlier.cases) /
      running.count();
  absl::Duration left = absl::InfiniteDuration();
  if (options_.time.has_value())
    left = absl::FromChrono(*options_.time) - absl::Seconds(running.count());
  if (options_.runs.has_value() && rate > 0)
    left = std::min(left,
                    absl::Seconds(options_.own_runs() - so_far.cases) / rate);
  const std::string end =
      left == absl::InfiniteDuration() ? ""
      : left <= absl::ZeroDuration()
          ? "finishing, "
          : absl::FormatDuration(absl::Ceil(left, absl::Seconds(1))) +
                " left, ";
  return absl::StrFormat(
      "%d cases, %.*f cases/s, %s%d findings, %.1f%% decided", so_far.cases,
      rate < 100 ? 1 : 0, rate, end, so_far.findings.size(),
      100 * so_far.decided_fraction());
}

void Progress::Erase() const {
  if (is_live_) std::cerr << "\r\033[K";
}

}  // namespace hlofuzz
