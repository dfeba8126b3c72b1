#include "fuzz/campaign/case_claims.h"

#include <sys/mman.h>

#include <memory>

#include "base/status.h"

namespace hlofuzz {

CaseClaims::CaseClaims(int64_t lanes, int64_t capacity)
    : lanes_(lanes), capacity_(capacity) {
  void* shared =
      mmap(nullptr, (capacity_ + 1) * sizeof(*words_), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  HLO_CHECK(shared != MAP_FAILED);
  words_ = static_cast<std::atomic<int64_t>*>(shared);
  std::uninitialized_value_construct_n(words_, capacity_ + 1);
}

CaseClaims::~CaseClaims() { munmap(words_, (capacity_ + 1) * sizeof(*words_)); }

int64_t CaseClaims::Claim(int64_t lane, int64_t from) const {
  for (int64_t index = from;; ++index) {
    std::atomic<int64_t>& slot = words_[index % capacity_];
    const int64_t own = TagOf(index) + lane;
    int64_t held = slot;
    if ((held < TagOf(index) && slot.compare_exchange_strong(held, own)) ||
        held == own)
      return index;
  }
}

int64_t CaseClaims::FirstUnclaimed(int64_t from) const {
  while (words_[from % capacity_] >= TagOf(from)) ++from;
  return from;
}

}  // namespace hlofuzz
