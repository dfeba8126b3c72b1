#ifndef HLOFUZZ_IR_TEXT_IMPLIED_SHAPE_H_
#define HLOFUZZ_IR_TEXT_IMPLIED_SHAPE_H_

#include "absl/status/statusor.h"
#include "ir/graph/instruction.h"

namespace hlofuzz {

// The shape of an instruction that is written without one, as `t = after-all()`
// is. It covers every op for which XLA's parser allows that, bar `broadcast`.
absl::StatusOr<Shape> ImpliedShape(const InstructionSpec& spec);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_IMPLIED_SHAPE_H_
