#include <bit>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/files.h"
#include "ir/text/literal_text.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/text/shape_text.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string Tour() {
  return ReadFile(HLOFUZZ_CORPUS "/parser/syntax.hlo").value();
}

std::string Formatted(absl::string_view text) {
  Comments comments;
  const auto module = ParseModule(text, "f.hlo", &comments);
  return module.ok() ? PrintModule(**module, comments)
                     : MessageOf(module.status());
}

std::string Repeated(absl::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) absl::StrAppend(&all, text);
  return all;
}

TEST(TextTest, KeepsWhatItDoesNotModel) {
  const std::string printed = Formatted(Tour());
  for (const char* kept :
       {"is_scheduled=true", "1 \"model.py\"", "stack_frame_id=1",
        "{0,1:T(8,128)}", "s32[<=4]", "sharding={devices=[2,1]<=[2]}",
        "constant({...})", "s4[2] constant({1, -2})",
        R"(backend_config={"queue":"0"})",
        "all-reduce(%rows), to_apply=%sum, channel_id=1",
        "control-predecessors={%sent}", "calls=%wrapped", "// A tour",
        "  // Its result is not used, but it must run.\n  %sent"}) {
    EXPECT_THAT(printed, HasSubstr(kept));
  }
  EXPECT_EQ(Formatted(printed), printed);
}

TEST(TextTest, LineEndsTabsAndAByteOrderMarkChangeNothing) {
  const std::string saved =
      "\xEF\xBB\xBF" +
      absl::StrReplaceAll(Tour(), {{"\n", "\r\n"}, {"  ", "\t"}});
  EXPECT_EQ(Formatted(saved), Formatted(Tour()));
}

TEST(TextTest, TheHeaderTheEntryAndTheRootAreOptional) {
  const auto module = ParseModule(
                          "f { a = f32[] parameter(0) }\n g { b = s8[] "
                          "constant(1) c = negate(b) }")
                          .value();
  EXPECT_EQ(Expression(module->entry()->root()), "negate(1)");
}

TEST(TextTest, AnErrorShowsItsPlace) {
  EXPECT_EQ(Formatted("ENTRY e {\n  a = f32[] negate(b)\n}"),
            "f.hlo:2:20: no instruction %b is defined above in %e\n"
            "  a = f32[] negate(b)\n"
            "                   ^");
}

TEST(TextTest, BadTextIsRefusedWithItsCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "expected a computation"},
      {"e { a = f32[] parameter(1) }", "has no parameter(0)"},
      {"e { a = f32[] parameter(0) a = f32[] negate(a) }",
       "already an instruction %a"},
      {"e { a = f32[] parameter(0) b = f32[] call(a), to_apply=e }",
       "no computation %e"},
      {"e { a = f32[2,2]{0,0} parameter(0) }", "layout"},
      {"e { a = s8[] constant(300) }", "300"},
      {"e { a = f32[4294967296,4294967296] parameter(0) }", "limit"},
      {"e { a = f32[" + Repeated("1,", 40) + "1] parameter(0) }", "limit"},
      {"e { a = " + Repeated("(", 100'000), "limit"},
      {"e { a = " + Repeated("f32[] negate(", 100'000), "limit"},
      {"module @jit_f { func.func public @main() }", "StableHLO"},
      {std::string("\x0a\x04main\x12\x00", 8), "serialized HLO proto"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(MessageOf(ParseModule(text).status()), HasSubstr(cause))
        << text.substr(0, 80);
  }
}

TEST(TextTest, NamesThatClashGetSuffixes) {
  const auto module =
      ParseValid("a = f32[] parameter(0) b = negate(a) a.1 = abs(b)");
  InstructionNamed(*module, "b")->set_name("a");
  EXPECT_THAT(PrintModule(*module), HasSubstr("%a.1 = f32[] abs(%a.2)"));
}

TEST(TextTest, ShapesReadBack) {
  for (const char* text :
       {"pred[]", "f32[2,3]{0,1}", "(s32[?], (token[], ()), f8e8m0fnu[<=3])"}) {
    EXPECT_EQ(ParseShape(text).value().ToString(), text);
  }
}

TEST(TextTest, EveryNarrowFloatReadsBackBitForBit) {
  using enum ElementType;
  for (const ElementType type : {kF8E4M3FN, kF8E5M2, kF16, kBF16}) {
    Literal all(Shape::Array(type, {1 << BitWidth(type)}));
    for (int64_t i = 0; i < all.size(); ++i)
      StoreBits(type, all.mutable_cell(i), i);
    EXPECT_TRUE(ParseLiteral(LiteralToString(all)).value() == all)
        << NameOf(type);
  }
}

TEST(TextTest, FloatsArePrintedAsXlaReadsThem) {
  EXPECT_EQ(FloatToString(-0.0, ElementType::kF32), "-0.0");
  EXPECT_EQ(FloatToString(1e20, ElementType::kF64), "1e+20");
  EXPECT_EQ(
      FloatToString(FormatOf(ElementType::kF32).Largest(), ElementType::kF32),
      "3.4028234663852886e+38");
}

}  // namespace
}  // namespace hlofuzz
