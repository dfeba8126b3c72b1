#include "fuzz/editing/candidate.h"

#include "base/hash.h"
#include "fuzz/case/origin.h"
#include "ir/text/printer.h"

namespace hlofuzz {

Candidate Candidate::Clone() const {
  return {{test_case.module->Clone(), test_case.inputs}, pipeline};
}

uint64_t Candidate::Hash() const {
  uint64_t hash = HashCombine(HashBytes(PrintModule(*test_case.module)),
                              HashBytes(PipelineToString(pipeline)));
  if (const absl::string_view stablehlo = StableHloOf(*test_case.module);
      !stablehlo.empty())
    hash = HashCombine(hash, HashBytes(stablehlo));
  for (const Literal& input : test_case.inputs)
    hash = HashCombine(hash, input.Hash());
  return hash;
}

CandidateSize CandidateSize::Of(const Candidate& candidate) {
  CandidateSize size = {.passes = std::ssize(candidate.pipeline)};
  for (const Computation* computation :
       candidate.test_case.module->computations()) {
    for (const Instruction* op : computation->instructions()) {
      ++size.instructions;
      size.ops += IsPlumbing(*op) ? 0 : 1;
      for (const Shape& array : op->shape().Leaves()) {
        size.dimensions += array.rank();
        size.elements += static_cast<double>(array.element_count());
      }
    }
  }
  return size;
}

bool IsLeaf(const Instruction& instruction) {
  return instruction.Is(Opcode::kParameter) ||
         instruction.Is(Opcode::kConstant);
}

bool IsPlumbing(const Instruction& instruction) {
  return IsLeaf(instruction) || instruction.Is(Opcode::kTuple) ||
         instruction.Is(Opcode::kGetTupleElement);
}

}  // namespace hlofuzz
