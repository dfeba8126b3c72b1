#ifndef HLOFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/findings/finding.h"
#include "fuzz/findings/triage.h"
#include "fuzz/generator/generator.h"
#include "fuzz/workers/setup.h"

namespace hlofuzz {

inline constexpr int kDefaultBatch = 32;

struct CampaignOptions {
  Setup setup;
  // If absent, each case gets a random one.
  std::optional<Pipeline> pipeline;
  uint64_t seed = 0;
  Profile profile;
  // It ends with whichever of these comes first. After that, the findings that
  // still wait share the time of one reduction.
  std::optional<int64_t> runs;
  std::optional<std::chrono::milliseconds> time;
  int jobs = 1;
  // On hlofuzz's own back ends, each job has this many batches of this many
  // cases compiled at once, while it runs earlier ones. With a batch of 1, it
  // waits.
  int batch = kDefaultBatch;
  int batches_ahead = 2;
  // Of one case in this many, the target is asked which of its passes change
  // it. 0 is for none.
  int64_t survey_period = 0;
  TriageOptions triage;
};

struct CampaignSummary {
  // In cases.
  struct PassTally {
    int64_t ran = 0;
    int64_t changed = 0;
  };

  double decided_fraction() const {
    return elements == 0
               ? 0
               : static_cast<double>(decided) / static_cast<double>(elements);
  }

  std::string target;
  uint64_t seed = 0;
  int64_t cases = 0;
  int64_t unjudged = 0;
  int64_t elements = 0;
  int64_t decided = 0;
  std::chrono::duration<double> elapsed = {};
  std::map<std::string, PassTally> passes;
  // For each rule of those passes, how often it fired.
  std::map<std::string, int64_t> rules;
  // For each op, the cases that held it.
  std::map<std::string, int64_t> ops;
  // The cases that the target was asked about, and how many of them each of its
  // passes changed.
  int64_t surveyed = 0;
  std::map<std::string, int64_t> target_passes;
  // For each of those passes, the number of the last such case.
  std::map<std::string, int64_t> examples;
  // The start of each reason, without its numbers, and how many cases had it.
  std::map<std::string, int64_t> unjudged_reasons;
  // One for each cause, from the first case that had it.
  std::vector<Finding> findings;
  // For each known cause, the cases that had it.
  std::map<std::string, int64_t> known;
};

// The sum of two, where the findings of `later` began as those of `earlier`.
CampaignSummary Continued(CampaignSummary earlier,
                          const CampaignSummary& later);

// Is called several times a second, and returns false to end the campaign.
using CampaignObserver = std::function<bool(const CampaignSummary&)>;

// Generates and judges cases in worker processes. Verdicts are counted in the
// order of the cases, so the summary does not depend on the number of jobs.
absl::StatusOr<CampaignSummary> RunCampaign(
    const CampaignOptions& options, const CampaignObserver& observer = nullptr);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H_
