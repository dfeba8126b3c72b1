#include "reference_interp/core/evaluator.h"

#include <utility>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kBranches = R"(
  negated { a = s32[] parameter(0)  b = negate(a) }
  same { a = s32[] parameter(0) }
  ENTRY main {
    i = s32[] parameter(0)
    five = s32[] constant(5)
    r = conditional(i, five, five), branch_computations={negated, same}
  })";

TEST(EvaluatorTest, ABranchIndexOutOfRangeTakesTheLast) {
  EXPECT_EQ(ResultOf(kBranches, {"s32[] 0"}), "-5");
  EXPECT_EQ(ResultOf(kBranches, {"s32[] -1"}), "5");
  EXPECT_EQ(ResultOf(kBranches, {"s32[] 2"}), "5");
}

TEST(EvaluatorTest, ArgumentsMustFit) {
  EXPECT_THAT(ResultOf(kBranches, {"f32[] 0"}),
              HasSubstr("parameter 0 (%i) is s32[]"));
}

TEST(EvaluatorTest, AnEndlessLoopRunsOutOfSteps) {
  const auto module = ParseValid(R"(
    same { a = pred[] parameter(0) }
    ENTRY main { r = while(pred[] constant(true)), condition=same, body=same })");
  EXPECT_THAT(MessageOf(Evaluate(*module, {}, {.steps = 100'000}).status()),
              HasSubstr("--max-steps"));
  EXPECT_TRUE(RanOutOfTrips(Evaluate(*module, {}, {.trips = 100}).status()));
}

TEST(EvaluatorTest, OnlyLiveValuesCountAsMemory) {
  const std::string chain =
      "a = u8[1000] parameter(0)  b = not(a)  c = not(b)  d = not(c)  e = ";
  const Literal zeros(Shape::Array(ElementType::kU8, {1000}));
  const Budget budget = {.bytes = 2500};
  EXPECT_TRUE(Evaluate(*ParseValid(chain + "not(d)"), {zeros}, budget).ok());
  EXPECT_THAT(
      MessageOf(
          Evaluate(*ParseValid(chain + "xor(d, b)"), {zeros}, budget).status()),
      HasSubstr("--max-memory"));
}

TEST(EvaluatorTest, AHugeArrayIsRefusedBeforeItIsMade) {
  EXPECT_THAT(ResultOf("r = f32[1000000,1000000] iota(), iota_dimension=0"),
              HasSubstr("ran out at %r"));
}

TEST(EvaluatorTest, NeverGuesses) {
  const std::pair<const char*, const char*> cases[] = {
      {"r = f32[99] constant({...})", "--xla_dump_large_constants"},
      {"r = u32[] new-op()", "does not model new-op"},
      {"r = f32[] custom-call(), custom_call_target=\"vendor\"", "\"vendor\""},
      {"r = f32[?] iota(), iota_dimension=0", "no bound"},
      {"r = f32[4]{0:T(128)} bitcast(f32[4] constant({1, 2, 3, 4}))", "tiled"},
  };
  for (const auto& [text, way_out] : cases) {
    const absl::Status status = Evaluate(*ParseValid(text), {}).status();
    EXPECT_TRUE(absl::IsUnimplemented(status)) << text;
    EXPECT_THAT(MessageOf(status),
                AllOf(HasSubstr("%r in %main"), HasSubstr(way_out)));
  }
}

TEST(EvaluatorTest, RunsRegisteredCustomCallsAndChecksTheirShapes) {
  RegisterCustomCall(
      "count", [](const Instruction&, absl::Span<const Literal> operands) {
        return Literal::Integer(ElementType::kS32,
                                static_cast<int64_t>(operands.size()));
      });
  const std::string call = "[] custom-call(a, a), custom_call_target=\"count\"";
  EXPECT_EQ(ResultOf("a = f32[] constant(0)  r = s32" + call), "2");
  EXPECT_THAT(ResultOf("a = f32[] constant(0)  r = f32" + call),
              HasSubstr("gives s32[], not f32[]"));
}

// Ranges of integers, with nothing but addition and less-than.
class IntervalDomain final : public Domain {
 public:
  struct Range {
    int64_t low;
    int64_t high;
  };

  static Range At(const Value& array, int64_t i) {
    return LoadAs<Range>(array.cell(i));
  }

  template <typename Element>
  static Value Make(const Shape& shape, Element element) {
    Value array(shape, sizeof(Range));
    for (int64_t i = 0; i < array.size(); ++i)
      StoreAs<Range>(array.mutable_cell(i), element(i));
    return array;
  }

  size_t CellSize(ElementType) const override { return sizeof(Range); }
  Value FromLiteral(const Literal& array) const override {
    return Make(array.shape(), [&](int64_t i) {
      return Range{array.Get<int64_t>(i), array.Get<int64_t>(i)};
    });
  }
  std::optional<int64_t> KnownInteger(const Value& array,
                                      int64_t i) const override {
    const auto [low, high] = At(array, i);
    return low == high ? std::optional(low) : std::nullopt;
  }
  Value Unknown(const Shape& shape) const override {
    return Make(shape, [](int64_t) { return Range{-999, 999}; });
  }
  Value Reinterpret(const Value&, const Shape& shape) const override {
    return Unknown(shape);
  }
  absl::StatusOr<Value> Compute(const Instruction& op,
                                ValueSpan operands) const override {
    return Make(op.shape(), [&](int64_t i) {
      const Range a = At(operands[0], i);
      const Range b = At(operands[1], i);
      return op.Is(Opcode::kAdd) ? Range{a.low + b.low, a.high + b.high}
                                 : Range{a.high < b.low, a.low < b.high};
    });
  }
};

TEST(EvaluatorTest, AnotherDomainReusesMovementAndControlFlow) {
  const auto module = ParseValid(R"(
    plus { a = s32[] parameter(0)  b = s32[] parameter(1)  c = add(a, b) }
    small { a = s32[] parameter(0)  b = compare(a, s32[] constant(20)), direction=LT }
    doubled { a = s32[] parameter(0)  b = add(a, a) }
    ENTRY main {
      x = s32[] parameter(0)
      zero = s32[] constant(0)
      v = s32[3] broadcast(x), dimensions={}
      p = pad(v, zero), padding=1_1
      sum = reduce(p, zero), dimensions={0}, to_apply=plus
      r = while(sum), condition=small, body=doubled
    })");
  const auto run = [&](IntervalDomain::Range x) {
    const IntervalDomain domain;
    const Value input = IntervalDomain::Make(Shape::Scalar(ElementType::kS32),
                                             [&](int64_t) { return x; });
    const auto [low, high] = IntervalDomain::At(
        Evaluator(domain, {}).Call(*module->entry(), {input}).value(), 0);
    return std::pair(low, high);
  };
  EXPECT_THAT(run({2, 3}), ::testing::Pair(24, 36));
  // At [12, 24], the loop may end or go on.
  EXPECT_THAT(run({2, 4}), ::testing::Pair(-999, 999));
}

}  // namespace
}  // namespace hlofuzz
