#include "reference_interp/library/jax_calls.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "reference_interp/library/answers.h"
#include "reference_interp/library/linalg.h"
#include "unsupported/Eigen/SpecialFunctions"

namespace hlofuzz {
namespace {

using Operands = absl::Span<const Literal>;

constexpr std::pair<absl::string_view, SpecialFunction> kSpecialFunctions[] = {
    {"cpu_lgamma_ffi", SpecialFunction::kLogGamma},
    {"cu_lgamma_ffi", SpecialFunction::kLogGamma},
    {"cpu_digamma_ffi", SpecialFunction::kDigamma},
    {"cu_digamma_ffi", SpecialFunction::kDigamma}};

constexpr absl::string_view kCallbacks[] = {
    "xla_python_cpu_callback",
    "xla_python_gpu_callback",
    "xla_ffi_python_cpu_callback",
    "xla_ffi_python_gpu_callback",
    "xla_ffi_partitioned_python_cpu_callback",
    "xla_ffi_partitioned_python_gpu_callback"};

absl::StatusOr<Literal> RunLinalgCall(const Instruction& call,
                                      Operands operands) {
  if (const LibraryAnswer* answer = NearestAnswer(call, operands))
    return answer->result;
  return SolveLinalgCall(call, operands);
}

absl::StatusOr<Literal> RunSpecialFunction(const Instruction& call,
                                           Operands operands) {
  const std::optional<SpecialFunction> function = SpecialFunctionOf(call);
  HLO_REQUIRE(function.has_value(),
              "it takes one array of floats, and gives one like it");
  Literal result(operands[0].shape());
  for (int64_t i = 0; i < result.size(); ++i) {
    const double value = ValueAt(*function, operands[0].Get<double>(i));
    result.Set(i, std::isnan(value) ? std::abs(value) : value);
  }
  return result;
}

// The operands are the two words of each key, and the two of each counter.
absl::StatusOr<Literal> RunThreefry(const Instruction& /*call*/,
                                    Operands operands) {
  HLO_REQUIRE(operands.size() == 4 &&
                  std::ranges::all_of(
                      operands,
                      [&](const Literal& words) {
                        return words.type() == ElementType::kU32 &&
                               words.shape().Compatible(operands[0].shape());
                      }),
              "it takes four u32 arrays of one shape");
  Literal low(operands[0].shape());
  Literal high(operands[0].shape());
  for (int64_t i = 0; i < low.size(); ++i) {
    const auto pair = [&](size_t first) {
      return static_cast<uint64_t>(operands[first + 1].Get<int64_t>(i)) << 32 |
             operands[first].Get<int64_t>(i);
    };
    const uint64_t bits = Threefry(pair(0), pair(2));
    low.Set(i, static_cast<int64_t>(bits));
    high.Set(i, static_cast<int64_t>(bits >> 32));
  }
  return Literal(Value::Tuple({low, high}));
}

absl::StatusOr<Literal> SkipCallback(const Instruction& call,
                                     Operands /*operands*/) {
  HLO_REQUIRE(IsCallbackWithoutResults(call),
              "only Python knows what it gives");
  std::vector<Value> tokens;
  for (const Shape& token : call.shape().Leaves())
    tokens.push_back(Literal(token));
  return Literal(Value::FromLeaves(call.shape(), tokens));
}

bool RegisterAll() {
  const auto add = [](absl::string_view target, const HostFunction& function) {
    if (FindCustomCall(target) == nullptr)
      RegisterCustomCall(std::string(target), function);
  };
  for (const std::string& target : LinalgCall::Targets())
    add(target, RunLinalgCall);
  for (const auto& [target, function] : kSpecialFunctions)
    add(target, RunSpecialFunction);
  for (const absl::string_view target :
       {"cu_threefry2x32_ffi", "hip_threefry2x32_ffi"})
    add(target, RunThreefry);
  for (const absl::string_view target : kCallbacks) add(target, SkipCallback);
  return true;
}

}  // namespace

void RegisterJaxCalls() {
  [[maybe_unused]] static const bool kIsDone = RegisterAll();
}

std::optional<SpecialFunction> SpecialFunctionOf(const Instruction& op) {
  if (op.operand_count() != 1 || !IsFloat(op.shape().type()) ||
      !op.operand(0)->shape().Compatible(op.shape()))
    return std::nullopt;
  for (const auto& [target, function] : kSpecialFunctions) {
    if (op.Get(attr::kCustomCallTarget) == target) return function;
  }
  return std::nullopt;
}

double ValueAt(SpecialFunction function, double x) {
  return function == SpecialFunction::kLogGamma ? Eigen::numext::lgamma(x)
                                                : Eigen::numext::digamma(x);
}

bool IsLibraryCall(const Instruction& op) {
  return SpecialFunctionOf(op).has_value() || LinalgCall::Of(op).has_value();
}

bool IsCallback(const Instruction& op) {
  return op.Is(Opcode::kCustomCall) &&
         std::ranges::count(kCallbacks, op.Get(attr::kCustomCallTarget)) > 0;
}

bool IsCallbackWithoutResults(const Instruction& op) {
  return IsCallback(op) &&
         std::ranges::all_of(op.shape().Leaves(), [](const Shape& leaf) {
           return leaf.type() == ElementType::kToken;
         });
}

uint64_t Threefry(uint64_t key, uint64_t counter) {
  constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  const auto low = static_cast<uint32_t>(key);
  const auto high = static_cast<uint32_t>(key >> 32);
  const uint32_t keys[] = {low, high, low ^ high ^ 0x1BD11BDA};
  uint32_t x = static_cast<uint32_t>(counter) + keys[0];
  uint32_t y = static_cast<uint32_t>(counter >> 32) + keys[1];
  for (int round = 1; round <= 20; ++round) {
    x += y;
    y = std::rotl(y, kRotations[(round - 1) % 8]) ^ x;
    if (round % 4 == 0) {
      x += keys[round / 4 % 3];
      y += keys[(round / 4 + 1) % 3] + round / 4;
    }
  }
  return x | uint64_t{y} << 32;
}

}  // namespace hlofuzz
