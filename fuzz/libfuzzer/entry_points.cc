#include "fuzz/libfuzzer/entry_points.h"

#include <memory>
#include <utility>

#include "base/hash.h"
#include "base/status.h"
#include "fuzz/corpus/pieces.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/seeded_inputs.h"
#include "fuzz/libfuzzer/graph_mutator.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "ir/check/invariants.h"
#include "ir/check/verifier.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

// Small enough to keep the fuzzer fast on text that asks for large arrays.
constexpr Budget kTextBudget = {.steps = 300'000, .bytes = 1 << 20};
constexpr int kMaxMutations = 100;

// Null for any other text.
std::unique_ptr<Module> ValidModule(absl::string_view text) {
  absl::StatusOr<std::unique_ptr<Module>> module = ParseModule(text, "<text>");
  return module.ok() && Verify(**module).ok() ? *std::move(module) : nullptr;
}

absl::Status ExpectNoFinding(const Case& test_case, const Pipeline& pipeline,
                             const Budget& budget) {
  InterpTarget target;
  const Verdict verdict =
      Judge(test_case, pipeline, target, {.budget = budget});
  if (verdict.outcome != Verdict::Outcome::kFinding) return absl::OkStatus();
  return Internal(Describe(verdict), "\n--passes=", PipelineToString(pipeline),
                  "\n", PrintModule(*test_case.module));
}

}  // namespace

std::pair<Case, Pipeline> DecodePipelineBytes(absl::Span<const uint8_t> bytes) {
  Choices choices(bytes);
  Pipeline pipeline = GeneratePipeline(choices);
  return {GenerateCase(choices, {.size = 2 * kDefaultCaseSize}),
          std::move(pipeline)};
}

absl::Status FuzzPipeline(absl::Span<const uint8_t> bytes) {
  const auto [test_case, pipeline] = DecodePipelineBytes(bytes);
  return ExpectNoFinding(test_case, pipeline, {});
}

absl::Status FuzzPasses(absl::string_view passes,
                        absl::Span<const uint8_t> bytes) {
  HLO_ASSIGN_OR_RETURN(const Pipeline pipeline, ParsePipeline(passes));
  return ExpectNoFinding(DecodePipelineBytes(bytes).first, pipeline, {});
}

absl::Status FuzzParser(absl::string_view text) {
  Comments comments;
  absl::StatusOr<std::unique_ptr<Module>> module =
      ParseModule(text, "<text>", &comments);
  if (!module.ok()) return absl::OkStatus();
  const std::string printed = PrintModule(**module, comments);
  Comments comments_again;
  HLO_ASSIGN_OR_RETURN(const auto again,
                       ParseModule(printed, "<printed>", &comments_again));
  const std::string printed_again = PrintModule(*again, comments_again);
  if (printed_again != printed) {
    return Internal("printing twice gives two texts:\n", printed, "\n",
                    printed_again);
  }
  if (!Verify(**module).ok()) return absl::OkStatus();
  Case test_case = {.module = *std::move(module)};
  test_case.inputs = SeededInputs(*test_case.module, 0, kTextBudget)
                         .value_or(std::vector<Literal>());
  return ExpectNoFinding(test_case, StandardPipeline(), kTextBudget);
}

absl::Status FuzzModule(absl::string_view text) {
  Case test_case = {.module = ValidModule(text)};
  if (test_case.module == nullptr) return absl::OkStatus();
  // By the name, which offspring inherit, so that what a parent reached a child
  // may reach too.
  Choices choices(HashBytes(test_case.module->header().name));
  const Pipeline pipeline = GeneratePipeline(choices);
  test_case.inputs = SeededInputs(*test_case.module, 0, kTextBudget)
                         .value_or(std::vector<Literal>());
  return ExpectNoFinding(test_case, pipeline, kTextBudget);
}

std::string Offspring(absl::Span<const absl::string_view> parents,
                      uint64_t seed) {
  Choices choices(seed);
  Profile profile = {.size = 2 * kDefaultCaseSize, .spliced_share = 95};
  std::string name = absl::StrCat("m", seed);
  for (const absl::string_view text : parents) {
    const std::unique_ptr<Module> parent = ValidModule(text);
    const Pieces pieces =
        parent == nullptr ? Pieces() : CutIntoPieces(*parent, profile.size);
    if (pieces.empty()) continue;
    profile.pieces.push_back(choices.Percent(15) ? choices.OneOf(pieces)
                                                 : pieces[0]);
    if (choices.Percent(70)) name = parent->header().name;
  }
  const Case child = GenerateCase(choices, profile);
  child.module->mutable_header().name = name;
  return PrintModule(*child.module);
}

absl::Status FuzzMutations(absl::Span<const uint8_t> bytes) {
  Choices choices(bytes);
  GraphMutator mutator(choices);
  for (int i = 0; i < kMaxMutations && !choices.exhausted(); ++i) {
    const absl::string_view edit = mutator.Mutate();
    HLO_RETURN_IF_ERROR(WithContext(CheckInvariants(mutator.module()),
                                    absl::StrCat("after ", edit)));
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
