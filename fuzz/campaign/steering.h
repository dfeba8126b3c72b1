#ifndef HLOFUZZ_FUZZ_CAMPAIGN_STEERING_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_STEERING_H_

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "fuzz/campaign/campaign.h"
#include "fuzz/corpus/pieces.h"

// What a hunt learns in one round for the next.
namespace hlofuzz {

// Steers away from bugs that are known, as far as it takes to make each of them
// rare.
class Shunning {
 public:
  explicit Shunning(const std::vector<Cause>& known);

  // `earlier` has the findings as they were before the round.
  void Learn(const std::vector<Finding>& earlier, const CampaignSummary& round);

  std::vector<Trigger> triggers() const;

 private:
  // By cause.
  std::map<std::string, Trigger> triggers_;
};

// Steers towards the passes of the target that seldom change a module, by
// mutating cases that they did change.
class RareCases {
 public:
  // `total` includes `round`, which was run with `options`.
  void Learn(const CampaignOptions& options, const CampaignSummary& round,
             const CampaignSummary& total);

  void AddTo(Profile& profile) const;

 private:
  // By pass, the latest last.
  std::map<std::string, std::deque<Pieces::value_type>> pieces_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_STEERING_H_
