#ifndef HLOFUZZ_REFERENCE_INTERP_LIBRARY_ANSWERS_H_
#define HLOFUZZ_REFERENCE_INTERP_LIBRARY_ANSWERS_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ir/graph/instruction.h"
#include "ir/literal/literal.h"
#include "reference_interp/library/linalg_call.h"

namespace hlofuzz {

// What a target's library gave for one call, once its residual has been
// checked.
struct LibraryAnswer {
  std::string target;
  LinalgCall call;
  std::vector<Literal> operands;
  Literal result;
};

// An eigenvector may have either sign, and all that a program computes from it
// depends on which. While one of these lives, the interpreter on this thread
// goes on from the target's answers, and so makes the same choices.
//
// Answers are found by their operands' values, so they also serve any rewritten
// form of the module.
class FollowedAnswers {
 public:
  // `answers` must outlive this object.
  explicit FollowedAnswers(absl::Span<const LibraryAnswer> answers);
  ~FollowedAnswers();

  FollowedAnswers(const FollowedAnswers&) = delete;
  FollowedAnswers& operator=(const FollowedAnswers&) = delete;

  // Those that are being followed for calls with the options and shapes of
  // `op`.
  static std::vector<const LibraryAnswer*> For(const Instruction& op);

  // A call is astray if the target never gave it operands that lie in their
  // ranges. Then something before it went wrong.
  static void NoteAstray(const Instruction& op);
  // Describes the first such call. Empty if there was none.
  const std::string& first_astray() const { return first_astray_; }

 private:
  absl::Span<const LibraryAnswer> answers_;
  FollowedAnswers* outer_;
  std::string first_astray_;
};

// Of those, the one whose operands are closest to these. Null if there is none.
const LibraryAnswer* NearestAnswer(const Instruction& op,
                                   absl::Span<const Literal> operands);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_LIBRARY_ANSWERS_H_
