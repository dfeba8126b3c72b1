#include "fuzz/generator/near_misses/near_miss.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "fuzz/generator/generator.h"
#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/seeded_inputs.h"
#include "ir/check/invariants.h"
#include "ir/graph/call_context.h"
#include "ir/graph/search.h"
#include "ir/text/printer.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

using ::testing::Contains;
using OpPredicate = std::function<bool(const Instruction&)>;

constexpr absl::string_view kLoopAndSum = R"(
  sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }
  condition {
    s = (s32[], s32[6], s32[6]) parameter(0)
    i = get-tuple-element(s), index=0
    r = compare(i, s32[] constant(3)), direction=LT
  }
  body {
    s = (s32[], s32[6], s32[6]) parameter(0)
    i = get-tuple-element(s), index=0
    x = get-tuple-element(s), index=1
    y = get-tuple-element(s), index=2
    step = subtract(x, y)
    r = tuple(add(i, s32[] constant(1)), step, y)
  }
  ENTRY main {
    p = s32[6] parameter(0)
    q = s32[6] parameter(1)
    zero = s32[] constant(0)
    loop = while(tuple(zero, p, q)), condition=condition, body=body
    last = get-tuple-element(loop), index=1
    part = slice(last), slice={[1:4]}
    r = reduce(part, zero), dimensions={0}, to_apply=sum
  })";

Case CaseOf(absl::string_view module) {
  Case test_case = {ParseValid(module), {}};
  test_case.inputs = SeededInputs(*test_case.module, 0).value();
  return test_case;
}

// Of `count` near misses of the module, how many have each kind of op.
std::map<std::string, int> Census(
    const std::map<std::string, OpPredicate>& kinds, int count,
    const NearMissOptions& options, absl::string_view module = kLoopAndSum) {
  const Case original = CaseOf(module);
  std::map<std::string, int> census;
  for (int seed = 0; seed < count; ++seed) {
    Case changed = {original.module->Clone(), original.inputs};
    Choices choices(seed);
    if (!MakeNearMiss(changed, 1, choices, options)) continue;
    EXPECT_EQ(MessageOf(CheckInvariants(*changed.module)), "ok");
    EXPECT_EQ(
        MessageOf(
            Evaluate(*changed.module, changed.inputs, {.trips = 100}).status()),
        "ok");
    for (const auto& [name, test] : kinds)
      census[name] += HasInstruction(*changed.module, test) ? 1 : 0;
  }
  return census;
}

bool IsInBody(const Instruction& op) { return op.parent()->name() == "body"; }

bool HasOtherSlice(const Instruction& op) {
  return op.name() == "part" && op.Get(attr::kSlice) != SliceDims{{1, 4}};
}

TEST(NearMissTest, MakesEachKindOfChangeAndTheLoopStillEnds) {
  const std::map<std::string, OpPredicate> kinds = {
      {"swapped operands",
       [](const Instruction& op) {
         return op.name() == "step" && op.operand(0)->name() == "y" &&
                op.operand(1)->name() == "x";
       }},
      {"another element",
       [](const Instruction& op) {
         return op.name() == "x" && op.Get(attr::kIndex) == 2;
       }},
      {"a root that is no tuple",
       [](const Instruction& op) {
         return IsInBody(op) && op.is_root() && !op.Is(Opcode::kTuple);
       }},
      {"another attribute", HasOtherSlice},
      {"other sizes",
       [](const Instruction& op) {
         return op.name() == "part" && op.shape().dim(0) != 3;
       }},
      {"another type",
       [](const Instruction& op) {
         return op.name() == "p" && op.shape().type() != ElementType::kS32;
       }},
      {"a second user",
       [](const Instruction& op) {
         return op.name() == "part" && op.uses().size() == 2;
       }},
      {"a twin of the body",
       [](const Instruction& op) {
         return op.Is(Opcode::kWhile) &&
                op.while_body()->has_single_call_site() &&
                op.while_condition()->call_sites().size() == 2;
       }},
      {"a body that is also called",
       [](const Instruction& op) {
         return op.Is(Opcode::kCall) && op.callee()->name() == "body";
       }},
      {"a twin of the loop that starts from another constant",
       [](const Instruction& op) {
         if (!op.Is(Opcode::kWhile) || op.while_body()->has_single_call_site())
           return false;
         const Instruction& state = *op.operand(0);
         return state.Is(Opcode::kTuple) &&
                state.operand(0)->Is(Opcode::kConstant) &&
                state.operand(0)->Get(attr::kValue).Get<int64_t>(0) != 0;
       }},
      {"a control edge",
       [](const Instruction& op) { return op.has_control_edges(); }},
  };
  const Features own = {.beyond_xla = true};
  const Case original = CaseOf(kLoopAndSum);
  for (const auto& [name, count] : Census(kinds, 1500, {own})) {
    EXPECT_GT(count, 0) << name;
    EXPECT_FALSE(HasInstruction(*original.module, kinds.at(name))) << name;
  }
}

TEST(NearMissTest, BreaksNoPromiseThatXlaReliesOn) {
  const std::map<std::string, OpPredicate> kinds = {
      {"an edited reducer",
       [](const Instruction& op) {
         return op.Is(Opcode::kReduce) &&
                Expression(op.callee()->root()) != "add(a, b)";
       }},
      {"a control edge",
       [](const Instruction& op) { return op.has_control_edges(); }}};
  const Features own = {.beyond_xla = true};
  for (const auto& [name, count] : Census(kinds, 400, {own}))
    EXPECT_GT(count, 0) << name;
  for (const auto& [name, count] : Census(kinds, 400, {Features()}))
    EXPECT_EQ(count, 0) << name;
}

TEST(NearMissTest, MakesNoAttributeThatXlaRefuses) {
  Case original = {ParseValid(R"(
    sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }
    ENTRY main {
      p = s32[2] parameter(0)
      table = s32[3,3] parameter(1)
      none = reduce-window(p, s32[] constant(0)), window={size=1 pad=-1_-1}, to_apply=sum
      one = gather(table, p), offset_dims={}, collapsed_slice_dims={0,1}, start_index_map={0,1}, index_vector_dim=0, slice_sizes={1,1}
      r = tuple(none, one)
    })"),
                   {}};
  original.inputs = SeededInputs(*original.module, 0).value();
  const Features features;
  std::set<int64_t> paddings;
  for (int seed = 0; seed < 1500; ++seed) {
    Case changed = {original.module->Clone(), original.inputs};
    Choices choices(seed);
    MakeNearMiss(changed, 1, choices, {features});
    for (const Instruction* op : changed.module->entry()->instructions()) {
      EXPECT_TRUE(std::ranges::is_sorted(op->Get(attr::kCollapsedSliceDims)));
      for (const WindowDim& dim : op->Get(attr::kWindow))
        paddings.insert(dim.pad_low + dim.pad_high);
    }
  }
  EXPECT_THAT(paddings, ElementsAre(-2, -1));
}

// Of 1,500 near misses of the module, how many have an op that passes the test.
int CountWith(absl::string_view module, const Features& features,
              const OpPredicate& test) {
  return Census({{"", test}}, 1500, {features}, module)[""];
}

void ExpectOnlyForOwnPasses(const std::map<std::string, OpPredicate>& kinds,
                            absl::string_view module) {
  for (const auto& [name, test] : kinds) {
    EXPECT_GT(CountWith(module, {.beyond_xla = true}, test), 0) << name;
    EXPECT_EQ(CountWith(module, {}, test), 0) << name;
  }
}

TEST(NearMissTest, ChangesLayoutsOnlyForOwnPassesAndOrdersForAll) {
  constexpr absl::string_view kModule = R"(
    ENTRY main {
      p = f32[2,3] parameter(0)
      n = negate(p)
      r = compare(n, p), direction=LT
    })";
  const auto is_column_major = [](const Instruction& op) {
    return op.name() == "n" && op.shape().rank() == 2 &&
           op.shape() == op.shape().WithLayout({0, 1});
  };
  const auto is_total = [](const Instruction& op) {
    return op.Get(attr::kCompareType) == CompareType::kTotalOrder;
  };
  EXPECT_GT(CountWith(kModule, {.beyond_xla = true}, is_column_major), 0);
  EXPECT_EQ(CountWith(kModule, {}, is_column_major), 0);
  EXPECT_GT(CountWith(kModule, {}, is_total), 0);
}

TEST(NearMissTest, OnlyOwnPassesGetStorageTypesAndSideEffectsInFusions) {
  constexpr absl::string_view kModule = R"(
    fused { a = f32[] parameter(0)  b = negate(a) }
    ENTRY main {
      x = f32[] parameter(0)
      y = f32[] fusion(x), kind=kLoop, calls=fused
    })";
  const OpPredicate is_stored = [](const Instruction& op) {
    return op.shape().is_array() && IsStorageType(op.shape().type());
  };
  const OpPredicate is_fused_effect = [](const Instruction& op) {
    return op.Get(attr::kCustomCallHasSideEffect) && IsFused(*op.parent());
  };
  ExpectOnlyForOwnPasses({{"a storage type", is_stored},
                          {"a side effect in a fusion", is_fused_effect}},
                         kModule);
}

TEST(NearMissTest, OnlyOwnPassesGetRareFormsOfOps) {
  constexpr absl::string_view kModule = R"(
    twice { a = f32[1,4,2] parameter(0)  b = add(a, a) }
    ENTRY main {
      x = f32[1,4,2] parameter(0)
      w = f32[2,2,2] parameter(1)
      y = f32[1,4,2] convolution(x, w), window={size=2 pad=1_0}, dim_labels=b0f_0io->b0f
      r = f32[1,4,2] call(y), to_apply=twice
    })";
  const std::map<std::string, OpPredicate> kinds = {
      {"a product of a storage type that gives f32",
       [](const Instruction& op) {
         return op.Is(Opcode::kConvolution) &&
                op.shape().type() == ElementType::kF32 &&
                IsStorageType(op.operand(0)->shape().type());
       }},
      {"as many spatial dimensions as HLO text can name",
       [](const Instruction& op) {
         return op.Get(attr::kWindow).size() == 10;
       }},
      {"a window over a pad that crops",
       [](const Instruction& op) {
         return op.Is(Opcode::kConvolution) &&
                op.operand(0)->Is(Opcode::kPad) &&
                op.operand(0)->Get(attr::kPadding)[1].low < 0;
       }},
      {"a bitcast that shows another layout",
       [](const Instruction& op) {
         return op.Is(Opcode::kBitcast) && op.operand(0)->shape() != op.shape();
       }},
      {"a token that passes through a call", [](const Instruction& op) {
         return op.Is(Opcode::kAddDependency) &&
                op.operand(1)->operand(0)->Is(Opcode::kCall);
       }}};
  ExpectOnlyForOwnPasses(kinds, kModule);
}

TEST(NearMissTest, OnlyOwnPassesGetHiddenOpsDynamicSumsAndExtremeConstants) {
  constexpr absl::string_view kModule = R"(
    sum { a = f32[] parameter(0)  b = f32[] parameter(1)  r = add(a, b) }
    ENTRY main {
      x = f32[4] parameter(0)
      start = f32[] constant(3)
      r = reduce(negate(x), start), dimensions={0}, to_apply=sum
    })";
  const std::map<std::string, OpPredicate> kinds = {
      {"a call in the place of the negate",
       [](const Instruction& op) {
         return op.Is(Opcode::kCall) &&
                op.callee()->root()->Is(Opcode::kNegate);
       }},
      {"a sum over a dynamic size",
       [](const Instruction& op) {
         return op.Is(Opcode::kReduce) && op.operand(0)->shape().is_dynamic();
       }},
      {"an infinite constant", [](const Instruction& op) {
         return op.name() == "start" &&
                op.shape().type() == ElementType::kF32 &&
                std::isinf(op.Get(attr::kValue).Get<double>(0));
       }}};
  ExpectOnlyForOwnPasses(kinds, kModule);
}

TEST(NearMissTest, OnlyOwnPassesGetRepeatsFarShiftsAndAFewOpsInAnotherType) {
  constexpr absl::string_view kModule = R"(
    ENTRY main {
      x = s32[4] parameter(0)
      fill = s32[] constant(7)
      padded = pad(x, fill), padding=1_0
      r = maximum(padded, s32[5] parameter(1))
    })";
  const std::map<std::string, OpPredicate> kinds = {
      {"the pad again, with the same fill",
       [](const Instruction& op) {
         return op.Is(Opcode::kPad) && op.operand(0)->name() == "padded" &&
                op.operand(1)->name() == "fill";
       }},
      {"a pad that shifts by more than the array's size",
       [](const Instruction& op) {
         return op.Is(Opcode::kPad) &&
                std::abs(op.Get(attr::kPadding)[0].low) > 4;
       }},
      {"the pad in a type of another kind, and still with a constant",
       [](const Instruction& op) {
         return op.Is(Opcode::kPad) && !IsInteger(op.shape().type()) &&
                op.operand(1)->Is(Opcode::kConstant);
       }},
      {"telling values that no pass can fold", [](const Instruction& op) {
         return op.Is(Opcode::kOptBarrier) && op.shape().rank() == 1 &&
                op.operand(0)->Is(Opcode::kConstant);
       }}};
  ExpectOnlyForOwnPasses(kinds, kModule);
}

TEST(NearMissTest, RepackingALoopKeepsItsResult) {
  const Case original = CaseOf(kLoopAndSum);
  const Literal expected = Evaluate(*original.module, original.inputs)->result;
  const Features own = {.beyond_xla = true};
  std::set<std::string> states;
  for (int seed = 0; seed < 100; ++seed) {
    Case changed = {original.module->Clone(), original.inputs};
    Choices choices(seed);
    Editor editor(changed, choices, own, {});
    Instruction* loop = InstructionNamed(*changed.module, "loop");
    Instruction* part = InstructionNamed(*changed.module, "part");
    for (const Edit& edit : TupleEdits()) {
      edit.apply(editor, loop);
      edit.apply(editor, part);
    }
    editor.Sweep();
    ASSERT_EQ(MessageOf(CheckInvariants(*changed.module)), "ok");
    EXPECT_EQ(Evaluate(*changed.module, changed.inputs)->result, expected);
    for (const Instruction* op : changed.module->entry()->instructions()) {
      if (op->Is(Opcode::kWhile)) states.insert(op->shape().ToString());
    }
  }
  EXPECT_THAT(states, Contains(HasSubstr("()")));
  EXPECT_THAT(states, Contains(HasSubstr("((s32[6]")));
}

// A fuzzer's bytes may run out in the middle of any edit.
TEST(NearMissTest, EveryEditEndsWithoutBytes) {
  const Features own = {.beyond_xla = true};
  int made = 0;
  for (const absl::Span<const Edit> edits :
       {InstructionEdits(), StructureEdits(), RootEdits(), TwinEdits(),
        UnusedEdits(), ConstraintEdits(), FormEdits(), ValueEdits(),
        TypeEdits(), TupleEdits()}) {
    for (const Edit& edit : edits) {
      Case changed = CaseOf(kLoopAndSum);
      Choices choices(absl::Span<const uint8_t>{});
      Editor editor(changed, choices, own, {});
      made +=
          edit.apply(editor, InstructionNamed(*changed.module, "loop")) ? 1 : 0;
    }
  }
  EXPECT_GT(made, 5);
}

TEST(NearMissTest, OneEditMaySpreadToEveryOpOfAKind) {
  const OpPredicate has_every_read_ordered = [](const Instruction& op) {
    return IsInBody(op) && op.Is(Opcode::kParameter) && op.uses().size() == 3 &&
           std::ranges::all_of(op.users(), &Instruction::has_control_edges);
  };
  const Features own = {.beyond_xla = true};
  EXPECT_GT(Census({{"", has_every_read_ordered}}, 2000, {own})[""], 0);
}

TEST(NearMissTest, PutsConstantsIntoInputs) {
  constexpr int64_t kBound = 1'234'567;
  const Case original =
      CaseOf(absl::StrCat("x = s32[8] parameter(0)\nbound = s32[] constant(",
                          kBound, ")\nr = s32[8] clamp(bound, x, bound)"));
  const Features own = {.beyond_xla = true};
  int cases = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Case changed = {original.module->Clone(), original.inputs};
    Choices choices(seed);
    MakeNearMiss(changed, 1, choices, {own});
    cases += changed.inputs[0].Get<int64_t>(0) == kBound ? 1 : 0;
  }
  EXPECT_GT(cases, 0);
}

// An edit may leave a module that is not valid, and the next edit must cope.
TEST(NearMissTest, EditsSurviveASelectorOfTheWrongType) {
  const Case original = CaseOf(R"(
    same { r = f32[] parameter(0) }
    ENTRY main {
      i = s32[] parameter(0)
      x = f32[] parameter(1)
      r = f32[] conditional(i, x), branch_computations={same}
    })");
  const Features own = {.beyond_xla = true};
  int made = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    Case changed = {original.module->Clone(), original.inputs};
    Choices choices(seed);
    made += MakeNearMiss(changed, 6, choices, {own}) ? 1 : 0;
  }
  EXPECT_GT(made, 500);
}

TEST(NearMissTest, KeepsToItsFocus) {
  const Features features;
  const auto slices = [&](absl::Span<const Opcode> focus) {
    return Census({{"", HasOtherSlice}}, 400, {features, focus})[""];
  };
  EXPECT_GT(2 * slices({Opcode::kSlice}), 3 * slices({}));
  EXPECT_GT(slices({}), 2 * slices({Opcode::kSubtract}));
}

TEST(NearMissTest, AvoidsKnownBugs) {
  const Trigger reverses = Trigger::Of({"reverse"});
  const std::map<std::string, OpPredicate> kinds = {
      {"", [](const Instruction& op) { return op.Is(Opcode::kReverse); }}};
  const Features features;
  EXPECT_GT(Census(kinds, 400, {features})[""], 0);
  EXPECT_EQ(Census(kinds, 400, {features, {}, {&reverses}})[""], 0);
}

TEST(NearMissTest, AShareOfCasesComesFromKeptOnes) {
  const Profile profile = {
      .aim = Aim::kOtherPasses,
      .kept = {{std::make_shared<const Case>(CaseOf(kLoopAndSum)), {}}},
      .kept_share = 50};
  std::set<std::string> variants;
  for (int i = 0; i < 200; ++i) {
    Choices choices = ChoicesForCase(0, i);
    const Case generated = GenerateCase(choices, profile);
    if (HasInstruction(*generated.module, [](const Instruction& op) {
          return op.name() == "loop";
        }))
      variants.insert(PrintModule(*generated.module));
  }
  EXPECT_NEAR(variants.size(), 85, 30);
}

TEST(SmallGraphTest, OpsShareOperandsAndIndices) {
  using enum Opcode;
  const auto reads = [](const Instruction& op, Opcode opcode, int index,
                        Opcode producer) {
    return op.Is(opcode) && op.operand(index)->Is(producer);
  };
  std::map<std::string, OpPredicate> missing = {
      {"a gather of what a scatter wrote",
       [&](const Instruction& op) {
         return reads(op, kGather, 0, kScatter) &&
                op.operand(1) == op.operand(0)->operand(1);
       }},
      {"a scatter of what a gather read from the same array",
       [&](const Instruction& op) {
         return reads(op, kScatter, 2, kGather) &&
                op.operands().first(2) == op.operand(2)->operands();
       }},
      {"a slice that undoes a pad",
       [&](const Instruction& op) {
         if (!reads(op, kSlice, 0, kPad)) return false;
         const SliceDim& slice = op.Get(attr::kSlice)[0];
         const PadDim& pad = op.operand(0)->Get(attr::kPadding)[0];
         return pad.interior > 0 && slice.stride == pad.interior + 1 &&
                slice.start == pad.low && op.shape().dim(0) > 1 &&
                op.shape() == op.operand(0)->operand(0)->shape();
       }},
      {"two dynamic slices at one index, with a reverse between them",
       [&](const Instruction& op) {
         return reads(op, kDynamicSlice, 0, kReverse) &&
                reads(*op.operand(0), kReverse, 0, kDynamicSlice) &&
                op.operand(1) == op.operand(0)->operand(0)->operand(1);
       }},
  };
  for (int seed = 0; seed < 10'000 && !missing.empty(); ++seed) {
    Module module("m");
    Choices choices(seed);
    GeneratorState state = {.module = module,
                            .choices = choices,
                            .features = {.families = kSmallGraphFamily,
                                         .types = {ElementType::kS32},
                                         .sizes = {3, 6}},
                            .room = 30};
    Scope scope(state);
    Grow(scope, state.room);
    std::erase_if(missing, [&](const auto& relation) {
      return HasInstruction(module, relation.second);
    });
  }
  for (const auto& [name, test] : missing) ADD_FAILURE() << name;
}

}  // namespace
}  // namespace hlofuzz
