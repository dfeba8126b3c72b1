#include "tests/support/testing.h"

#include <unistd.h>

#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "fuzz/generator/seeded_inputs.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "ir/check/invariants.h"
#include "ir/text/literal_text.h"
#include "ir/text/parser.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

template <typename T>
T ValueOrDie(absl::StatusOr<T> result) {
  HLO_CHECK_OK(result.status());
  return *std::move(result);
}

}  // namespace

std::unique_ptr<Module> Parse(absl::string_view text) {
  return ValueOrDie(
      ParseModule(absl::StrContains(text, "ENTRY")
                      ? std::string(text)
                      : absl::StrCat("ENTRY main {\n", text, "\n}")));
}

std::unique_ptr<Module> ParseValid(absl::string_view text) {
  std::unique_ptr<Module> module = Parse(text);
  HLO_CHECK_OK(CheckInvariants(*module));
  return module;
}

Computation* ComputationNamed(const Module& module, absl::string_view name) {
  for (Computation* computation : module.computations()) {
    if (computation->name() == name) return computation;
  }
  return nullptr;
}

Instruction* InstructionNamed(const Module& module, absl::string_view name) {
  for (const Computation* computation : module.computations()) {
    for (Instruction* instruction : computation->instructions()) {
      if (instruction->name() == name) return instruction;
    }
  }
  return nullptr;
}

int CountOps(const Module& module, Opcode opcode) {
  int count = 0;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (instruction->Is(opcode)) ++count;
    }
  }
  return count;
}

std::string Expression(const Instruction* value) {
  if (value->Is(Opcode::kParameter)) return value->name();
  if (value->Is(Opcode::kGetTupleElement)) {
    return absl::StrCat(Expression(value->operand(0)), "[",
                        value->Get(attr::kIndex), "]");
  }
  std::string text;
  if (value->Is(Opcode::kConstant)) {
    AppendLiteral(value->Get(attr::kValue), text);
    return text;
  }
  std::vector<std::string> operands;
  for (const Instruction* operand : value->operands())
    operands.push_back(Expression(operand));
  return absl::StrCat(value->opcode_name(), "(", absl::StrJoin(operands, ", "),
                      ")");
}

std::string ResultOf(const Module& module,
                     const std::vector<std::string>& arguments) {
  std::vector<Literal> values;
  values.reserve(arguments.size());
  for (const std::string& argument : arguments)
    values.push_back(ValueOrDie(ParseLiteral(argument)));
  const absl::StatusOr<Evaluation> evaluation = Evaluate(module, values);
  if (!evaluation.ok()) return MessageOf(evaluation.status());
  std::string text;
  AppendLiteral(evaluation->result, text);
  return text;
}

std::string ResultOf(absl::string_view text,
                     const std::vector<std::string>& arguments) {
  return ResultOf(*ParseValid(text), arguments);
}

std::unique_ptr<Module> Rewritten(absl::string_view passes,
                                  absl::string_view text) {
  const Pipeline pipeline = ValueOrDie(ParsePipeline(passes));
  Case original = {.module = ParseValid(text)};
  const absl::StatusOr<std::vector<Literal>> inputs =
      SeededInputs(*original.module, 1);
  if (inputs.ok()) {
    original.inputs = *inputs;
    InterpTarget target;
    EXPECT_THAT(Describe(Judge(original, pipeline, target)),
                ::testing::StartsWith("agrees"));
  }
  EXPECT_TRUE(ValueOrDie(RunPipeline(pipeline, *original.module)));
  return std::move(original.module);
}

bool Changes(absl::string_view passes, absl::string_view text) {
  return ValueOrDie(
      RunPipeline(ValueOrDie(ParsePipeline(passes)), *ParseValid(text)));
}

std::string MessageOf(const absl::Status& status) {
  return status.ok() ? "ok" : std::string(status.message());
}

std::string TestFolder() {
  const std::string folder =
      absl::StrCat(::testing::TempDir(), "hlofuzz-", getpid());
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return folder;
}

}  // namespace hlofuzz
