#include "tests/support/opinion.h"

#include "fuzz/oracle/expectation.h"
#include "ir/text/literal_text.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {

std::string OpinionOf(absl::string_view instructions,
                      absl::string_view actual) {
  const Case test_case = {.module =
                              ParseValid(absl::StrCat(R"(
    plus { a = f32[] parameter(0)  b = f32[] parameter(1)  c = add(a, b) }
    second { a = s32[] parameter(0)  b = s32[] parameter(1) }
    first { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = copy(a) }
    larger { a = u8[] parameter(0)  b = u8[] parameter(1)  c = maximum(a, b) }
    minus { a = s32[] parameter(0)  b = s32[] parameter(1)  c = subtract(a, b) }
    argmax {
      a = f32[] parameter(0)  i = s32[] parameter(1)  b = f32[] parameter(2)  j = s32[] parameter(3)
      above = compare(a, b), direction=GT
      tied = compare(a, b), direction=EQ
      earlier = compare(i, j), direction=LT
      r = tuple(select(above, a, b), select(or(above, and(tied, earlier)), i, j))
    }
    tag_of_loser {
      a = s32[] parameter(0)  i = s32[] parameter(1)  b = s32[] parameter(2)  j = s32[] parameter(3)
      above = compare(a, b), direction=GT
      r = tuple(select(above, a, b), select(above, j, i))
    }
    times { a = c64[] parameter(0)  b = c64[] parameter(1)  c = multiply(a, b) }
    same { a = s32[] parameter(0)  b = s32[] parameter(1)  c = compare(a, b), direction=EQ }
    at_least { a = f32[] parameter(0)  b = f32[] parameter(1)  c = compare(a, b), direction=GE }
    by_key {
      a = s32[] parameter(0)  b = s32[] parameter(1)  c = s32[] parameter(2)  d = s32[] parameter(3)
      e = compare(a, b), direction=LT
    }
    ENTRY main {)",
                                                      instructions, "}"))};
  const Literal exact = Evaluate(*test_case.module, {}).value().result;
  const Expectation expectation =
      Expectation::OfRanges(test_case, exact, {}).value();
  EXPECT_EQ(expectation.FindMismatch(exact), std::nullopt) << instructions;
  return expectation.FindMismatch(ParseLiteral(actual).value())
      .value_or(expectation.decided() > 0 ? "allowed" : "undecided");
}

}  // namespace hlofuzz
