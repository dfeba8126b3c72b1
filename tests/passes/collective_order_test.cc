#include "passes/collective_order.h"

#include "absl/strings/substitute.h"
#include "ir/graph/cloner.h"
#include "passes/pass.h"
#include "passes/pipeline.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

// Nothing but the calls keeps the collectives in their order.
constexpr absl::string_view kThreeCollectives = R"(
    HloModule m, num_partitions=2
    plus { a = s32[] parameter(0)  b = s32[] parameter(1)  c = add(a, b) }
    shifted {
      p = s32[2] parameter(0)
      q = s32[2] parameter(1)
      r = s32[2] collective-permute(q), source_target_pairs={{0,1},{1,0}}, channel_id=2
    }
    ENTRY main {
      x = s32[2] parameter(0)
      first = s32[2] all-reduce(x), to_apply=plus, channel_id=1
      second = s32[2] call(first, x), to_apply=shifted
      third = s32[2] all-reduce(x), to_apply=plus, channel_id=3
      t = tuple(second, first, third)
    })";

// What the checker says of a pass that makes this edit.
std::string OpinionOfEdit(absl::FunctionRef<void(Module&)> edit) {
  const std::unique_ptr<Module> module = ParseValid(kThreeCollectives);
  const CollectiveOrder before(*module);
  edit(*module);
  return MessageOf(CollectiveOrder(*module).CheckKeeps(before));
}

TEST(CollectiveOrderTest, APassMayNotReorderCollectives) {
  EXPECT_EQ(OpinionOfEdit([](Module&) {}), "ok");
  EXPECT_THAT(OpinionOfEdit([](Module& module) {
                InstructionNamed(module, "first")
                    ->SetOperand(0, InstructionNamed(module, "third"));
              }),
              HasSubstr("now runs after %third"));
}

TEST(CollectiveOrderTest, ARebuiltLoopKeepsTheOrderOfItsChannels) {
  const auto loop = [](int first_channel, int second_channel) {
    return ParseValid(absl::Substitute(R"(
        HloModule m, num_partitions=2
        test { x = pred[] parameter(0) }
        trip {
          x = pred[] parameter(0)
          a = pred[] collective-permute(x), source_target_pairs={{0,1}}, channel_id=$0
          b = pred[] collective-permute(a), source_target_pairs={{0,1}}, channel_id=$1
        }
        ENTRY main {
          x = pred[] parameter(0)
          y = while(x), condition=test, body=trip
        })",
                                       first_channel, second_channel));
  };
  const std::unique_ptr<Module> original = loop(1, 2);
  const CollectiveOrder before(*original);
  EXPECT_EQ(MessageOf(CollectiveOrder(*loop(1, 2)).CheckKeeps(before)), "ok");
  EXPECT_THAT(MessageOf(CollectiveOrder(*loop(2, 1)).CheckKeeps(before)),
              HasSubstr("those of %trip now run in another order"));

  // Once two bodies have that name, it no longer says which was rebuilt.
  Instruction* first = original->entry()->root();
  InstructionSpec second = first->spec();
  second.callees[1].computation = CloneComputation(*first->while_body());
  original->entry()->Add(std::move(second));
  EXPECT_EQ(
      MessageOf(
          CollectiveOrder(*loop(2, 1)).CheckKeeps(CollectiveOrder(*original))),
      "ok");
}

TEST(CollectiveOrderTest, APassMayNotChangeAChannel) {
  EXPECT_THAT(OpinionOfEdit([](Module& module) {
                InstructionNamed(module, "third")
                    ->mutable_attributes()
                    .Set(attr::kChannelId, int64_t{1});
              }),
              HasSubstr("is now a new all-reduce on channel 1"));
}

TEST(CollectiveOrderTest, TheStandardPassesKeepOrderChannelsAndReducers) {
  const auto module = Rewritten("standard", kThreeCollectives);
  EXPECT_EQ(CountOps(*module, Opcode::kCall), 0);
  std::vector<int64_t> channels;
  const Evaluation run =
      Evaluate(*module, {Literal(module->entry()->parameter(0)->shape())})
          .value();
  for (const Instruction* op : run.collectives) {
    channels.push_back(op->Get(attr::kChannelId));
    if (op->Is(Opcode::kAllReduce))
      EXPECT_THAT(op->callee()->caller_instructions(), ::testing::Contains(op));
  }
  EXPECT_THAT(channels, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace hlofuzz
