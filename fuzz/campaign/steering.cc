#include "fuzz/campaign/steering.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "fuzz/case/files.h"

namespace hlofuzz {
namespace {

// A bug that is known costs about five cases each time that it shows.
constexpr int64_t kCasesForEachRepeat = 500;
// Other bugs may need the same ops.
constexpr int kMaxShunnedShare = 97;

constexpr int64_t kSurveysForEachChangeOfARarePass = 25;
constexpr size_t kPiecesForEachPass = 8;
constexpr int kShareOfRareCases = 15;

int NextShare(int share, int64_t repeats, int64_t cases) {
  const int64_t wanted = std::max<int64_t>(cases / kCasesForEachRepeat, 2);
  const int64_t free = 100 - share;
  return std::clamp(
      static_cast<int>(
          100 -
          std::min(2 * free, free * wanted / std::max<int64_t>(repeats, 1))),
      0, kMaxShunnedShare);
}

}  // namespace

Shunning::Shunning(const std::vector<Cause>& known) {
  for (const Cause& cause : known)
    triggers_.emplace(cause.ToString(), Trigger::Of(cause.ops));
}

void Shunning::Learn(const std::vector<Finding>& earlier,
                     const CampaignSummary& round) {
  std::map<std::string, int64_t> repeats = round.known;
  for (size_t i = 0; i < round.findings.size(); ++i) {
    const Finding& finding = round.findings[i];
    repeats[finding.cause] =
        finding.count - (i < earlier.size() ? earlier[i].count : 0);
    if (triggers_.contains(finding.cause) || !finding.reduced.has_value())
      continue;
    // Without its file, it only goes on costing time.
    if (const auto reduced = ReadModule(finding.smallest_file()); reduced.ok())
      triggers_.emplace(finding.cause, Trigger::Of(**reduced));
  }
  for (auto& [cause, trigger] : triggers_) {
    trigger.shunned_share =
        absl::StartsWith(cause, kind::kHang)
            ? kMaxShunnedShare
            : NextShare(trigger.shunned_share, repeats[cause], round.cases);
  }
}

std::vector<Trigger> Shunning::triggers() const {
  std::vector<Trigger> triggers;
  for (const auto& [cause, trigger] : triggers_) {
    if (trigger.shunned_share > 0) triggers.push_back(trigger);
  }
  return triggers;
}

void RareCases::Learn(const CampaignOptions& options,
                      const CampaignSummary& round,
                      const CampaignSummary& total) {
  for (const auto& [pass, changed] : total.target_passes) {
    if (changed * kSurveysForEachChangeOfARarePass > total.surveyed) {
      pieces_.erase(pass);
    } else if (const auto example = round.examples.find(pass);
               example != round.examples.end()) {
      Choices choices = ChoicesForCase(options.seed, example->second);
      // Long enough to take the whole entry.
      const Pieces pieces =
          CutIntoPieces(*GenerateCase(choices, options.profile).module,
                        2 * options.profile.size);
      auto& kept = pieces_[pass];
      if (!pieces.empty()) kept.push_back(pieces[0]);
      if (kept.size() > kPiecesForEachPass) kept.pop_front();
    }
  }
}

void RareCases::AddTo(Profile& profile) const {
  if (profile.pieces.empty()) profile.spliced_share = kShareOfRareCases;
  for (const auto& [pass, pieces] : pieces_)
    profile.pieces.insert(profile.pieces.end(), pieces.begin(), pieces.end());
}

}  // namespace hlofuzz
