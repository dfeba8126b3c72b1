#include "fuzz/campaign/case_claims.h"

#include <sys/wait.h>
#include <unistd.h>

#include "gtest/gtest.h"

namespace hlofuzz {
namespace {

TEST(CaseClaimsTest, AFastLaneTakesWhatASlowOneLeaves) {
  const CaseClaims claims(/*lanes=*/2, /*capacity=*/4);
  EXPECT_EQ(claims.Claim(0, 0), 0);
  EXPECT_EQ(claims.Claim(1, 0), 1);
  // It goes round the ring several times.
  for (int64_t index = 2; index < 15; ++index)
    EXPECT_EQ(claims.Claim(1, index), index);
  EXPECT_EQ(claims.FirstUnclaimed(1), 15);
  EXPECT_EQ(claims.Claim(0, 1), 15);
}

TEST(CaseClaimsTest, AParentLearnsWhatItsWorkerClaimed) {
  const CaseClaims claims(/*lanes=*/2, /*capacity=*/8);
  const pid_t worker = fork();
  if (worker == 0) {
    claims.Claim(1, claims.Claim(1, 0) + 1);
    _exit(0);
  }
  ASSERT_EQ(waitpid(worker, nullptr, 0), worker);
  EXPECT_EQ(claims.Claim(0, 0), 2);
  EXPECT_EQ(claims.Claim(1, 0), 0);
  EXPECT_EQ(claims.Claim(1, 1), 1);
  EXPECT_EQ(claims.Claim(1, 2), 3);
}

}  // namespace
}  // namespace hlofuzz
