#include "fuzz/reducer/reducer.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "fuzz/reducer/reductions.h"
#include "reference_interp/interpreter.h"
#include "reference_interp/ranges/bounds.h"

namespace hlofuzz {
namespace {

// Ranges are slow, so only cases of up to this many steps are checked with
// them.
constexpr int64_t kMaxStepsWithRanges = 2'000'000;

bool IsKnown(const Bounds& array, int64_t offset) {
  if (IsKind(array.type(), kBitKinds))
    return array.Get<MaybeInteger>(offset).has_value();
  const Range real = array.GetBox(offset).real;
  return real.low > -kInfinity || real.high < kInfinity;
}

// Whether XLA's semantics say something about each element of the result.
bool IsDefined(const Case& test_case, Budget budget) {
  budget.steps = std::min(budget.steps, kMaxStepsWithRanges);
  const absl::StatusOr<Value> bounds =
      EvaluateBounds(*test_case.module, test_case.inputs, budget);
  if (!bounds.ok()) return false;
  for (const Value& array : bounds->Leaves()) {
    for (int64_t i = 0; i < array.size(); ++i) {
      if (!IsKnown(Bounds(array), i)) return false;
    }
  }
  return true;
}

class Search {
 public:
  Search(const Candidate& failing, const Predicate& predicate,
         const ReducerOptions& options)
      : predicate_(predicate), options_(options) {
    Adopt(failing.Clone());
  }

  absl::StatusOr<Reduced> Run() && {
    absl::Status status = Exhaust(Shrinkers());
    if (status.ok()) status = Exhaust(Polishers());
    if (!absl::IsCancelled(status)) HLO_RETURN_IF_ERROR(status);
    return Reduced{std::move(best_), status.ok()};
  }

 private:
  absl::Status Exhaust(absl::Span<const Reduction> reductions) {
    for (bool progress = true; std::exchange(progress, false);) {
      for (const Reduction& reduction : reductions) {
        HLO_ASSIGN_OR_RETURN(const bool changed, Apply(reduction));
        progress |= changed;
        if (changed && reduction.uncovers) break;
      }
    }
    return absl::OkStatus();
  }

  // Tries chunks of the sites, ever smaller ones.
  absl::StatusOr<bool> Apply(const Reduction& reduction) {
    bool changed = false;
    HLO_RETURN_IF_ERROR(Poll());
    int64_t sites = CountSites(reduction);
    for (int64_t size = reduction.one_at_a_time ? 1 : sites; sites > 0;
         size = (std::min(size, sites) + 1) / 2) {
      for (int64_t first = 0; first < sites;) {
        std::vector<Candidate> batch;
        std::vector<std::pair<int64_t, uint64_t>> starts_and_hashes;
        for (; first < sites && batch.size() < options_.batch; first += size) {
          std::optional<Candidate> candidate =
              Make(reduction, Chunk(first, size));
          const uint64_t hash = candidate.has_value() ? candidate->Hash() : 0;
          if (!candidate.has_value() || tried_.contains(hash) ||
              !Behaves(candidate->test_case)) {
            HLO_RETURN_IF_ERROR(Poll());
            continue;
          }
          batch.push_back(*std::move(candidate));
          starts_and_hashes.emplace_back(first, hash);
        }
        HLO_ASSIGN_OR_RETURN(const size_t failing, predicate_(batch));
        for (size_t i = 0; i < failing; ++i)
          tried_.insert(starts_and_hashes[i].second);
        if (failing == batch.size()) continue;

        Adopt(std::move(batch[failing]));
        if (options_.on_progress)
          HLO_RETURN_IF_ERROR(options_.on_progress(best_, reduction.name));
        if (reduction.uncovers) return true;
        changed = true;
        first = starts_and_hashes[failing].first;
        sites = CountSites(reduction);
      }
      if (size == 1) break;
    }
    return changed;
  }

  // Each draft copies the case, so the predicate may cancel after any of them.
  absl::Status Poll() const { return predicate_({}).status(); }

  int64_t CountSites(const Reduction& reduction) const {
    Draft draft(best_, trace_);
    Chunk none;
    reduction.edit(draft, none);
    return none.site_count();
  }

  std::optional<Candidate> Make(const Reduction& reduction, Chunk chunk) const {
    Draft draft(best_, trace_);
    reduction.edit(draft, chunk);
    std::optional<Candidate> candidate = std::move(draft).Finish();
    if (candidate.has_value() && CandidateSize::Of(*candidate) > size_)
      return std::nullopt;
    return candidate;
  }

  bool Behaves(const Case& test_case) const {
    return trace_.LetsEnd(test_case, options_.budget) &&
           (!is_defined_ ||
            IsDefined(test_case, trace_.Limited(options_.budget)));
  }

  void Adopt(Candidate candidate) {
    best_ = std::move(candidate);
    size_ = CandidateSize::Of(best_);
    tried_.insert(best_.Hash());
    trace_ = Trace::Of(best_.test_case, options_.budget);
    is_defined_ =
        trace_.trips.has_value() && IsDefined(best_.test_case, options_.budget);
  }

  const Predicate& predicate_;
  const ReducerOptions& options_;
  Candidate best_;
  CandidateSize size_;
  Trace trace_;
  bool is_defined_ = false;
  absl::flat_hash_set<uint64_t> tried_;
};

}  // namespace

absl::StatusOr<Reduced> Reduce(const Candidate& failing,
                               const Predicate& predicate,
                               const ReducerOptions& options) {
  return Search(failing, predicate, options).Run();
}

}  // namespace hlofuzz
