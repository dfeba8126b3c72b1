#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/substrings.h"
#include "fuzz/case/files.h"
#include "fuzz/cli/commands.h"
#include "fuzz/findings/finding_json.h"
#include "fuzz/findings/folder.h"
#include "fuzz/findings/releases.h"
#include "fuzz/findings/replay.h"
#include "fuzz/findings/workaround.h"
#include "fuzz/workers/judge_pool.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostBytesOfAReason = 150;

absl::StatusOr<Finding> OnlyFindingIn(const std::string& path) {
  HLO_ASSIGN_OR_RETURN(const std::vector<fs::path> folders,
                       FindingFolders(path));
  HLO_REQUIRE(folders.size() == 1, path, " has ", folders.size(),
              " findings, and bisect takes the folder of one");
  HLO_ASSIGN_OR_RETURN(Finding finding, ReadFinding(folders[0]));
  HLO_ASSIGN_OR_RETURN(const auto target, MakeTarget(finding.setup.target));
  HLO_REQUIRE(target->jaxlib() != nullptr, path, " is a finding of the target ",
              finding.setup.target.name,
              ", and bisect takes only those of XLA");
  return finding;
}

absl::StatusOr<fs::path> CacheFolder(const Flags& flags) {
  if (flags.cache.has_value()) return *flags.cache;
  if (const char* folder = std::getenv("XDG_CACHE_HOME");
      folder != nullptr && *folder != 0)
    return fs::path(folder) / "hlofuzz";
  const char* home = std::getenv("HOME");
  HLO_REQUIRE(home != nullptr, "there is no $HOME, so give --cache");
  return fs::path(home) / ".cache" / "hlofuzz";
}

absl::StatusOr<std::vector<JaxlibRelease>> ReleasesToTry(
    const JaxlibEnvironments& environments, const Flags& flags,
    std::string& newest) {
  const absl::StatusOr<std::vector<std::string>> all = environments.Versions();
  HLO_RETURN_IF_ERROR(
      WithContext(all.status(), "cannot list the releases of jaxlib"));
  HLO_REQUIRE(!all->empty(), "pip's index has no release of jaxlib");
  newest = all->back();
  std::vector<std::string> wanted = *all;
  if (flags.releases.value_or("all") != "all")
    wanted = absl::StrSplit(flags.releases.value_or(""), ',');
  for (const std::string& version : wanted) {
    HLO_REQUIRE(std::ranges::count(*all, version) > 0, "--releases: ", version,
                " is not one of ", absl::StrJoin(*all, ", "));
  }
  std::vector<JaxlibRelease> releases;
  for (const std::string& version : *all) {
    if (std::ranges::count(wanted, version) > 0) releases.push_back({version});
  }
  return releases;
}

absl::StatusOr<Verdict> ReplayOn(const std::string& version,
                                 const JaxlibEnvironments& environments,
                                 const Finding& finding, Setup setup) {
  HLO_ASSIGN_OR_RETURN(setup.target.python, environments.PythonWith(version));
  HLO_RETURN_IF_ERROR(ProbeIsolated(setup).status());
  // The original may have other bugs too, which would blur the range.
  return ReplaySmallest(finding, setup);
}

void Attempt(JaxlibRelease& release, const JaxlibEnvironments& environments,
             const Finding& finding, const Setup& setup) {
  using enum JaxlibRelease::Outcome;
  std::cerr << "jaxlib " << release.version << ": " << std::flush;
  const absl::StatusOr<Verdict> verdict =
      ReplayOn(release.version, environments, finding, setup);
  if (!verdict.ok() || verdict->outcome == Verdict::Outcome::kUnjudged) {
    const absl::string_view reason =
        verdict.ok() ? verdict->detail : verdict.status().message();
    // Without its version, releases that have one reason share it.
    release.detail = absl::StrReplaceAll(Before(reason, "\n"),
                                         {{"jaxlib " + release.version, "it"}})
                         .substr(0, kMostBytesOfAReason);
  } else if (verdict->outcome == Verdict::Outcome::kFinding) {
    // A later release may give an error for what used to crash. But a wrong
    // result and a failure to give any are two bugs, and one hides the other.
    if ((verdict->kind == kind::kWrongResult) ==
        (finding.verdict.kind == kind::kWrongResult))
      release.outcome = kFails;
    release.detail = absl::StrCat(verdict->kind, " in ", verdict->stage);
  } else {
    release.outcome = kPasses;
  }
  std::cerr << NameOf(release.outcome) << "\n";
}

absl::StatusOr<Candidate> ReadCandidate(const fs::path& file,
                                        const std::string& passes) {
  Candidate candidate;
  HLO_ASSIGN_OR_RETURN(candidate.test_case, ReadCase(file));
  HLO_ASSIGN_OR_RETURN(candidate.pipeline, ParsePipeline(passes));
  return candidate;
}

// It tries the flags on the release that the finding is of, or else on the
// newest that has the bug. Gives that release's version too.
absl::StatusOr<std::pair<std::string, std::string>> FindWorkaround(
    const Finding& finding, const std::vector<JaxlibRelease>& releases,
    const std::string& own_version, const JaxlibEnvironments& environments,
    Setup setup) {
  std::string version;
  for (const JaxlibRelease& release : releases) {
    if (release.was_tried && version != own_version &&
        release.outcome == JaxlibRelease::Outcome::kFails)
      version = release.version;
  }
  if (version.empty()) return std::pair("", "");
  std::cerr << "looking for a workaround on jaxlib " << version << "\n";
  HLO_ASSIGN_OR_RETURN(setup.target.python, environments.PythonWith(version));
  HLO_ASSIGN_OR_RETURN(
      const Candidate original,
      ReadCandidate(finding.path / "case.hlo", finding.original.passes));
  HLO_ASSIGN_OR_RETURN(
      const Candidate smallest,
      ReadCandidate(finding.smallest_file(), finding.smallest().passes));
  return std::pair(
      SmallestWorkaround(original, smallest, finding.verdict, setup), version);
}

std::string SentenceOnNewest(const std::string& newest,
                             const JaxlibRelease& last) {
  using enum JaxlibRelease::Outcome;
  return absl::StrCat("The newest release, ", newest, ", ",
                      last.version != newest    ? "was not tried"
                      : last.outcome == kFails  ? "still has the bug"
                      : last.outcome == kPasses ? "does not have the bug"
                                                : "could not be judged",
                      ".\n");
}

std::string SentenceOnWorkaround(const std::string& flags,
                                 const std::string& version) {
  if (version.empty()) return "";
  return flags.empty() ? "No flag was found that cures the original program.\n"
                       : absl::StrCat("With XLA_FLAGS='", flags,
                                      "', the original program is right on ",
                                      version, ".\n");
}

}  // namespace

absl::StatusOr<ExitCode> BisectCommand(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(Finding finding, OnlyFindingIn(flags.files[0]));
  Setup setup = finding.setup;
  setup.target.scratch = flags.setup.target.scratch;
  // A finding may come from another machine, and names the Python there.
  setup.target.python = flags.setup.target.python;
  HLO_ASSIGN_OR_RETURN(const fs::path cache, CacheFolder(flags));
  const JaxlibEnvironments environments(setup.target, cache);
  std::string newest;
  HLO_ASSIGN_OR_RETURN(std::vector<JaxlibRelease> releases,
                       ReleasesToTry(environments, flags, newest));

  const std::string own_version(
      Before(absl::StripPrefix(finding.verdict.version, "jaxlib "), ","));
  const auto attempt = [&](JaxlibRelease& release) {
    Attempt(release, environments, finding, setup);
  };
  for (JaxlibRelease& release : releases) {
    release.was_tried = flags.releases.has_value();
    if (release.was_tried) attempt(release);
  }
  BisectReleases(releases, own_version, attempt);
  HLO_ASSIGN_OR_RETURN(
      const auto cure,
      FindWorkaround(finding, releases, own_version, environments, setup));
  const auto& [workaround, cured_version] = cure;

  finding.releases = absl::StrCat(
      DescribeReleases(releases), SentenceOnNewest(newest, releases.back()),
      SentenceOnWorkaround(workaround, cured_version));
  if (!workaround.empty() && cured_version == own_version)
    finding.workaround = workaround;
  if (flags.json) {
    Json json = {{"releases", Json::array()},
                 {"newest", newest},
                 {"workaround", workaround},
                 {"workaround_tried_on", cured_version}};
    for (const auto& [version, was_tried, outcome, detail] : releases)
      json["releases"].push_back({{"version", version},
                                  {"outcome", std::string(NameOf(outcome))},
                                  {"tried", was_tried},
                                  {"detail", detail}});
    std::cout << JsonToString(json);
  } else {
    std::cout << finding.releases;
  }
  if (const absl::Status saved = UpdateFinding(finding, setup.target.scratch);
      !saved.ok())
    std::cerr << "hlofuzz: the report is left as it was: " << saved.message()
              << "\n";
  return std::ranges::count(releases, JaxlibRelease::Outcome::kUnjudged,
                            &JaxlibRelease::outcome) == releases.size()
             ? ExitCode::kCannotJudge
             : ExitCode::kOk;
}

}  // namespace hlofuzz
