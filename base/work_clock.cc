#include "base/work_clock.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

// A process that gets a smaller part of a core than this is given up on.
constexpr int kMaxSlowdown = 50;

struct Activity {
  int64_t cpu_ticks = 0;
  bool is_asleep = true;
};

// The fields of a `stat` file from the state on, which is the third (proc(5)).
// There are none if the process is gone.
std::vector<std::string> StatFields(const fs::path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line, '\0');
  return absl::StrSplit(line.substr(line.rfind(')') + 1), ' ',
                        absl::SkipEmpty());
}

void AddActivityOf(pid_t process, Activity& activity) {
  // utime, stime, and the same of the children that it has waited for.
  constexpr size_t kFirstTime = 11;
  constexpr size_t kTimes = 4;
  const fs::path folder = absl::StrCat("/proc/", process);
  const std::vector<std::string> fields = StatFields(folder);
  if (fields.size() < kFirstTime + kTimes) return;
  for (size_t i = kFirstTime; i < kFirstTime + kTimes; ++i) {
    if (int64_t ticks = 0; absl::SimpleAtoi(fields[i], &ticks))
      activity.cpu_ticks += ticks;
  }
  std::error_code gone;
  for (fs::directory_iterator thread(folder / "task", gone), end;
       !gone && thread != end; thread.increment(gone)) {
    // Running, waiting for a disk, or suspended.
    const std::vector<std::string> own = StatFields(*thread);
    if (!own.empty() && own[0].find_first_of("RDT") == 0)
      activity.is_asleep = false;
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) AddActivityOf(child, activity);
  }
}

}  // namespace

absl::Status WorkClock::Check(Duration limit) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_look_ < std::min<Duration>(kPeriod, limit))
    return absl::OkStatus();
  // Time in which this process was suspended, or busy, does not count.
  const Duration passed =
      std::min<Duration>(now - std::exchange(last_look_, now), 3 * kPeriod);
  Activity activity;
  AddActivityOf(process_, activity);
  const Duration cpu_time =
      Duration(std::chrono::seconds(activity.cpu_ticks)) / sysconf(_SC_CLK_TCK);
  const Duration used = cpu_time - last_cpu_time_.value_or(cpu_time);
  last_cpu_time_ = cpu_time;
  worked_ += activity.is_asleep ? passed : std::clamp(used, {}, passed);
  waited_ += passed;
  if (worked_ > limit) return absl::DeadlineExceededError("");
  if (waited_ / kMaxSlowdown > std::max<Duration>(limit, kPeriod))
    return ResourceExhausted("the machine is too busy to run it");
  return absl::OkStatus();
}

}  // namespace hlofuzz
