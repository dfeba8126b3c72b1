#ifndef HLOFUZZ_FUZZ_CAMPAIGN_SUMMARY_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_SUMMARY_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "fuzz/campaign/shard.h"
#include "fuzz/findings/finding.h"
#include "fuzz/oracle/verdict.h"

namespace hlofuzz {

struct CampaignSummary {
  // The number of cases that a pass ran on, and the number that it changed.
  struct PassTally {
    int64_t ran = 0;
    int64_t changed = 0;
  };

  struct SignalTally {
    int64_t cases = 0;
    // The number of the first of those cases.
    int64_t example = 0;
  };

  // Adds one case to the counts. The caller updates `findings` and `known`.
  void Count(int64_t case_number, const Verdict& verdict);
  // Adds the counts and the time of `other`, but not its findings.
  void AddCounts(const CampaignSummary& other);

  double decided_fraction() const {
    return elements == 0
               ? 0
               : static_cast<double>(decided) / static_cast<double>(elements);
  }
  // Whether any case was checked well enough that a bug could have shown.
  bool has_judged() const {
    return decided > 0 || !findings.empty() || !known.empty();
  }

  std::string target;
  uint64_t seed = 0;
  Shard shard = {};
  // A hash of the other settings that determine the cases and how they are
  // judged.
  std::string recipe = {};
  // A hash of the executable that judged the campaign's first cases.
  std::string build = {};

  int64_t cases = 0;
  int64_t unjudged = 0;
  // The number of result elements, and how many of them were *decided*: known
  // closely enough that an error would show.
  int64_t elements = 0;
  int64_t decided = 0;
  std::chrono::duration<double> elapsed = {};
  // In a hunt, the number of rounds that have begun.
  int64_t rounds = 0;
  // A tally for each of hlofuzz's own passes.
  absl::flat_hash_map<std::string, PassTally> passes;
  // How often each rewrite rule of those passes fired.
  absl::flat_hash_map<std::string, int64_t> rules;
  // For each opcode, how many cases contained it.
  absl::flat_hash_map<std::string, int64_t> ops;
  // The number of cases for which the target was asked which of its passes
  // changed them, and how many of those cases each pass changed.
  int64_t surveyed = 0;
  std::map<std::string, int64_t> target_passes;
  // For each of the target's passes, the number of the last surveyed case that
  // it changed.
  std::map<std::string, int64_t> examples;
  // How many cases were unjudged for each reason. The key is the start of the
  // reason, without its numbers.
  std::map<std::string, int64_t> unjudged_reasons;
  // One finding for each cause, made from the first case that had the cause.
  std::vector<Finding> findings;
  // For each known cause, how many cases had it.
  std::map<std::string, int64_t> known;
  // The first few cases that hlofuzz failed to generate, and why. They count as
  // unjudged.
  std::vector<std::string> generator_faults = {};
  // For each part of a module that the target left untested, such as layouts,
  // how many judged cases had it.
  std::map<std::string, int64_t> dropped = {};
  // The signals (fuzz/targets/signals.h) of the cases that agreed. They steer a
  // hunt, and are neither saved nor added up over its rounds.
  absl::flat_hash_map<std::string, SignalTally> signals = {};
};

// Returns `counts` sorted by name, for output. The summary keeps them in hash
// maps because every case updates them.
template <typename T>
std::map<std::string, T> ByName(
    const absl::flat_hash_map<std::string, T>& counts) {
  return {counts.begin(), counts.end()};
}

bool IsGeneratorFault(const Verdict& verdict);

// Returns the totals as one line, for a person to read.
std::string Headline(const CampaignSummary& summary);
// Returns the text that is printed before the headline: the passes, the reasons
// for unjudged cases, and the findings.
std::string Details(const CampaignSummary& summary);

// Describes each pass that changed less than the share `min_changed` of its
// cases, and each rule that never fired. The campaign says little about those.
std::vector<std::string> IdleParts(const CampaignSummary& summary,
                                   double min_changed);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_SUMMARY_H_
