#ifndef HLOFUZZ_FUZZ_CAMPAIGN_CASE_CLAIMS_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_CASE_CLAIMS_H_

#include <atomic>
#include <cstdint>

namespace hlofuzz {

// Shares out cases among lanes, so that a slow core or a slow case holds up no
// other. A case belongs to the first lane that asks for it, and stays so:
// a worker, its parent and its successor all get the same answers.
//
// It is in memory that forked processes share.
class CaseClaims {
 public:
  // Remembers the owners of the last `capacity` cases that were claimed.
  CaseClaims(int64_t lanes, int64_t capacity);
  CaseClaims(const CaseClaims&) = delete;
  CaseClaims& operator=(const CaseClaims&) = delete;
  ~CaseClaims();

  // The first case from `from` on that is this lane's, or was nobody's.
  int64_t Claim(int64_t lane, int64_t from) const;
  int64_t FirstUnclaimed(int64_t from) const;

  // How many cases the parent is done with.
  std::atomic<int64_t>& counted() const { return words_[capacity_]; }

 private:
  // A slot holds that of its case and lane 0, plus the lane.
  int64_t TagOf(int64_t index) const { return (index + 1) * lanes_; }

  int64_t lanes_;
  int64_t capacity_;
  // A ring of slots, and the count.
  std::atomic<int64_t>* words_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_CASE_CLAIMS_H_
