// The prelude's complex functions, where their formulas could overflow. The
// reference is the C++ library in long double, whose range is far wider.

#include <complex>
#include <limits>
#include <string_view>
#include <vector>

#include "absl/strings/substitute.h"
#include "tests/support/kernel_testing.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

using Wide = std::complex<long double>;

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kInfinite = std::numeric_limits<double>::infinity();

std::vector<Complex> Extremes() {
  std::vector<double> parts;
  for (const double size :
       {1e-320, 1e-200, 0.75, 710.0, 800.0, 1e200, kLargest})
    parts.insert(parts.end(), {size, -size});
  std::vector<Complex> all;
  for (const double real : parts) {
    for (const double imag : parts) all.emplace_back(real, imag);
  }
  return all;
}

// `call` is such as "divide(a, b)".
std::vector<Complex> OnKernels(absl::string_view call,
                               const std::vector<Complex>& a,
                               const std::vector<Complex>& b) {
  std::vector<Literal> inputs;
  for (const std::vector<Complex>* values : {&a, &b}) {
    Literal& input = inputs.emplace_back(
        Shape::Array(ElementType::kC128, {std::ssize(*values)}));
    for (int64_t i = 0; i < input.size(); ++i) input.Set(i, (*values)[i]);
  }
  const auto module = ParseValid(absl::Substitute(
      "a = c128[$0] parameter(0)\nb = c128[$0] parameter(1)\nr = $1", a.size(),
      call));
  return EmulatedTarget()->Run(*module, inputs, {}).value().GetAll<Complex>();
}

struct ComplexFunction {
  const char* call;
  Wide (*reference)(Wide a, Wide b);
  // Sums with 1 and logarithms are accurate only beside that.
  long double least_scale = 1e-300;
};

constexpr ComplexFunction kComplexFunctions[] = {
    {"divide(a, b)", [](Wide a, Wide b) { return a / b; }},
    {"sign(a)", [](Wide a, Wide) { return a / std::abs(a); }},
    {"sqrt(a)", [](Wide a, Wide) { return std::sqrt(a); }},
    {"rsqrt(a)", [](Wide a, Wide) { return 1.0L / std::sqrt(a); }},
    {"exponential(a)", [](Wide a, Wide) { return std::exp(a); }},
    {"exponential-minus-one(a)",
     [](Wide a, Wide) { return std::exp(a) - 1.0L; }, 1},
    {"log(a)", [](Wide a, Wide) { return std::log(a); }, 1},
    {"log-plus-one(a)", [](Wide a, Wide) { return std::log(a + 1.0L); }, 1},
    {"logistic(a)", [](Wide a, Wide) { return 1.0L / (1.0L + std::exp(-a)); }},
    {"sine(a)", [](Wide a, Wide) { return std::sin(a); }},
    {"cosine(a)", [](Wide a, Wide) { return std::cos(a); }},
    {"tan(a)", [](Wide a, Wide) { return std::tan(a); }},
    {"sinh(a)", [](Wide a, Wide) { return std::sinh(a); }},
    {"cosh(a)", [](Wide a, Wide) { return std::cosh(a); }},
    {"tanh(a)", [](Wide a, Wide) { return std::tanh(a); }},
    {"asin(a)", [](Wide a, Wide) { return std::asin(a); }},
    {"acos(a)", [](Wide a, Wide) { return std::acos(a); }},
    {"asinh(a)", [](Wide a, Wide) { return std::asinh(a); }},
    {"acosh(a)", [](Wide a, Wide) { return std::acosh(a); }},
    {"atanh(a)", [](Wide a, Wide) { return std::atanh(a); }},
};

TEST(ComplexesTest, AFiniteAnswerIsGivenAtAnyMagnitude) {
  const std::vector<Complex> extremes = Extremes();
  std::vector<Complex> a;
  std::vector<Complex> b;
  for (const Complex first : extremes) {
    a.insert(a.end(), extremes.size(), first);
    b.insert(b.end(), extremes.begin(), extremes.end());
  }
  for (const auto [call, reference, least_scale] : kComplexFunctions) {
    const bool is_unary = std::string_view(call).ends_with("(a)");
    const std::vector<Complex>& x = is_unary ? extremes : a;
    const std::vector<Complex>& y = is_unary ? extremes : b;
    const std::vector<Complex> actual = OnKernels(call, x, y);
    int checked = 0;
    for (size_t i = 0; i < x.size(); ++i) {
      const Wide expected = reference(x[i], y[i]);
      // One rounding more may overflow at the very end of the range.
      if (!(std::abs(expected.real()) < 0.99 * kLargest &&
            std::abs(expected.imag()) < 0.99 * kLargest))
        continue;
      ++checked;
      if (std::abs(Wide(actual[i]) - expected) <=
          1e-13 * std::max(std::abs(expected), least_scale))
        continue;
      ADD_FAILURE() << call << " of " << x[i] << ", " << y[i] << " is "
                    << actual[i] << ", not " << expected;
      break;
    }
    EXPECT_GT(checked, 50) << call;
  }
}

TEST(ComplexesTest, Atan2DoesNotDependOnTheScaleOfItsOperands) {
  const Complex y(1, 0.5);
  const Complex x(2, -0.25);
  const std::vector<Complex> angles = OnKernels(
      "atan2(a, b)", {y, y * 1e200, y * 1e-200}, {x, x * 1e200, x * 1e-200});
  for (const Complex angle : angles)
    EXPECT_LT(std::abs(angle - std::atan(y / x)), 1e-14);
}

TEST(ComplexesTest, AResultThatVanishesIsZero) {
  const auto zeros = ::testing::Each(Complex(0));
  EXPECT_THAT(OnKernels("power(a, b)", {{1e-9, 0}, {1e-9, 1e-9}},
                        {{kLargest, kLargest}, {1e300, 0}}),
              zeros);
  EXPECT_THAT(OnKernels("divide(a, b)", {{1, 2}}, {{kInfinite, -kInfinite}}),
              zeros);
  EXPECT_THAT(Judged("x = c64[] constant((-800, 0.5))\nr = logistic(x)",
                     *EmulatedTarget()),
              ::testing::StartsWith("agrees"));
}

}  // namespace
}  // namespace hlofuzz
