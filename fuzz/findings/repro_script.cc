#include "fuzz/findings/repro_script.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "fuzz/case/xla_options.h"
#include "fuzz/targets/xla/lowering.h"
#include "ir/text/literal_text.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

constexpr char kTemplate[] =
#include "repro.py.inc"
    ;

// Beyond this, a script is no way to pass inputs on.
constexpr int64_t kMaxInputElements = 1 << 20;

std::string NumpyName(ElementType type) {
  switch (type) {
    case ElementType::kPred: return "bool";
    case ElementType::kBF16: return "bfloat16";
    case ElementType::kF8E4M3FN: return "float8_e4m3fn";
    case ElementType::kF8E5M2: return "float8_e5m2";
    default:
      return absl::StrCat(IsComplex(type)  ? "complex"
                          : IsFloat(type)  ? "float"
                          : IsSigned(type) ? "int"
                                           : "uint",
                          BitWidth(type));
  }
}

// Python would read -0 as an integer, and so as 0.
std::string FloatText(double value, ElementType type) {
  if (std::isnan(value)) return std::signbit(value) ? "-nan" : "nan";
  const std::string text = FloatToString(value, type);
  return text == "-0" ? "-0.0" : text;
}

std::string ElementText(const Literal& array, int64_t offset) {
  if (IsKind(array.type(), kBitKinds)) return ElementToString(array, offset);
  const Complex value = array.Get<Complex>(offset);
  const std::string real = FloatText(value.real(), RealType(array.type()));
  return IsFloat(array.type())
             ? real
             : absl::StrCat("complex(", real, ", ",
                            FloatText(value.imag(), RealType(array.type())),
                            ")");
}

std::string InputText(const Literal& array) {
  std::vector<std::string> elements;
  for (int64_t i = 0; i < array.size(); ++i)
    elements.push_back(ElementText(array, i));
  return absl::StrCat("    (\"", NumpyName(array.type()), "\", [",
                      absl::StrJoin(array.shape().dims(), ", "), "], [",
                      absl::StrJoin(elements, ", "), "]),\n");
}

std::string WrongElementText(const std::optional<Outlier>& outlier) {
  if (!outlier.has_value()) return "None";
  const auto end = [](const std::string& text) {
    return text.empty() ? "None" : text;
  };
  return absl::StrCat("(", outlier->output, ", ", outlier->offset,
                      outlier->imaginary ? ", \"imag\"" : ", \"real\"", ", (",
                      end(outlier->low), ", ", end(outlier->high),
                      outlier->may_be_nan ? ", True))" : ", False))");
}

std::string FalseTripCountText(const std::string& detail) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(detail, absl::ByAnyChar(" ,"), absl::SkipEmpty());
  // As in "has known_trip_count 4, but takes 5 trips".
  const auto claim = std::ranges::find(words, "known_trip_count");
  if (words.end() - claim != 6 || claim[3] != "takes") return "None";
  return absl::StrCat("(", claim[1], ", ", claim[4], ")");
}

std::string Quoted(absl::string_view text) {
  return absl::StrCat("\"", absl::CEscape(text), "\"");
}

// Keeps the lines as they are.
std::string LongQuoted(absl::string_view text) {
  std::string quoted = "\"\"\"\n";
  for (const absl::string_view line : absl::StrSplit(text, '\n'))
    absl::StrAppend(&quoted, absl::CEscape(line), "\n");
  quoted.pop_back();
  return quoted + "\"\"\"";
}

}  // namespace

std::optional<std::string> ReproScript(const Finding& finding,
                                       const Candidate& smallest) {
  const TargetOptions& target = finding.setup.target;
  // Where one of hlofuzz's passes is at fault, the target gives no evidence.
  if (!absl::StartsWith(target.name, "xla") || finding.verdict.evidence.empty())
    return std::nullopt;
  const std::unique_ptr<Module> module = smallest.test_case.module->Clone();
  if (!RunPipeline(smallest.pipeline, *module).ok()) return std::nullopt;
  const auto lowered = LowerForJaxlib(*module, target.platform != "cpu");
  if (!lowered.ok()) return std::nullopt;

  std::string inputs;
  int64_t elements = 0;
  for (const Literal& input : smallest.test_case.inputs) {
    for (const Value& array : input.Leaves()) {
      elements += array.size();
      if (elements > kMaxInputElements) return std::nullopt;
      inputs += InputText(Literal(array));
    }
  }
  const absl::string_view script = kTemplate;
  constexpr absl::string_view kEnd = "# END CASE\n";
  return absl::StrCat(
      script.substr(0, script.find("# BEGIN CASE")),
      "PLATFORM, XLA_FLAGS = ", Quoted(target.platform), ", ",
      Quoted(absl::StripAsciiWhitespace(AsXlaFlags(XlaOptionsOf(*module)) +
                                        " " + target.xla_flags)),
      "\nHLO = ", LongQuoted(PrintModule(**lowered)),
      "\n# The type, sizes and elements of each.\nINPUTS = [\n", inputs,
      "]\n# Output, offset, part, and what is allowed: lowest, highest, "
      "NaN.\nWRONG_ELEMENT = ",
      WrongElementText(finding.verdict.outlier),
      "\n# Claimed, and taken.\nFALSE_TRIP_COUNT = ",
      FalseTripCountText(finding.verdict.detail), "\n",
      script.substr(script.find(kEnd) + kEnd.size()));
}

}  // namespace hlofuzz
