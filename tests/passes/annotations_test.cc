#include "passes/annotations.h"

#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "ir/graph/cloner.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kAnnotated = R"(
  f { p = f32[2] parameter(0)  n = negate(p) }, execution_thread="side"
  ENTRY main {
    x = f32[2] parameter(0)
    placed = fusion(x), kind=kLoop, calls=f, sharding={replicated}
    later = abs(x), control-predecessors={placed}
    d = dot(placed, later), lhs_contracting_dims={0}, rhs_contracting_dims={0}, operand_precision={highest,highest}
  }, execution_thread="side")";

std::string ComplaintAfter(const std::function<void(Module&)>& edit) {
  const auto module = ParseValid(kAnnotated);
  const Annotations before(*module);
  edit(*module);
  return MessageOf(Annotations(*module).CheckKeeps(before));
}

TEST(AnnotationsTest, NamesWhatWasLost) {
  EXPECT_EQ(ComplaintAfter([](Module&) {}), "ok");
  EXPECT_THAT(ComplaintAfter([](Module& module) {
                ComputationNamed(module, "f")->mutable_attributes().clear();
              }),
              HasSubstr("thread: "));
  EXPECT_THAT(ComplaintAfter([](Module& module) {
                InstructionNamed(module, "later")->ClearControlPredecessors();
              }),
              HasSubstr("order: "));
  EXPECT_THAT(ComplaintAfter([](Module& module) {
                InstructionNamed(module, "d")
                    ->SetOperand(0, InstructionNamed(module, "x"));
              }),
              HasSubstr("placement: "));
  EXPECT_THAT(ComplaintAfter([](Module& module) {
                InstructionNamed(module, "d")
                    ->mutable_attributes()
                    .RemoveOpaque("operand_precision");
              }),
              HasSubstr("precision: "));
}

TEST(AnnotationsTest, ARebuiltLoopKeepsItsControlEdges) {
  const auto module = ParseValid(R"(
    test { p = pred[] parameter(0) }
    trip {
      p = pred[] parameter(0)  a = copy(p)
      n = not(p), control-predecessors={a}
    }
    ENTRY main {
      x = pred[] parameter(0)  r = while(x), condition=test, body=trip
    })");
  const Annotations before(*module);
  Computation* copy = CloneComputation(*ComputationNamed(*module, "trip"));
  module->entry()->root()->SetCallee(1, copy);
  EXPECT_EQ(MessageOf(Annotations(*module).CheckKeeps(before)), "ok");
  copy->root()->ClearControlPredecessors();
  EXPECT_THAT(MessageOf(Annotations(*module).CheckKeeps(before)),
              HasSubstr("order: "));
}

TEST(AnnotationsTest, LooksThroughEachTupleOnce) {
  std::string text =
      "v0 = f32[] parameter(0)  placed = abs(v0), sharding={replicated}\n";
  for (int i = 0; i < 60; ++i)
    absl::StrAppend(&text, "v", i + 1, " = get-tuple-element(tuple(v", i, ", v",
                    i, ")), index=0\n");
  const auto module = ParseValid(text + "r = add(placed, v60)");
  EXPECT_EQ(MessageOf(Annotations(*module).CheckKeeps(Annotations(*module))),
            "ok");
}

TEST(AnnotationsTest, TheDefuserHandsOnASharding) {
  const auto module = Rewritten("defuser", kAnnotated);
  EXPECT_EQ(InstructionNamed(*module, "n")->attributes().OpaqueText("sharding"),
            "{replicated}");
}

}  // namespace
}  // namespace hlofuzz
