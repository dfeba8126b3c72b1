#include "ir/custom_call/registry.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "ir/custom_call/flat_form.h"

namespace hlofuzz {
namespace {

absl::StatusOr<Literal> Identity(const Instruction& /*call*/,
                                 absl::Span<const Literal> operands) {
  HLO_REQUIRE(operands.size() == 1, "it takes one operand");
  return operands[0];
}

absl::StatusOr<Literal> Nothing(const Instruction& /*call*/,
                                absl::Span<const Literal> /*operands*/) {
  return Literal(Value::Tuple({}));
}

absl::StatusOr<Literal> Reverse(const Instruction& /*call*/,
                                absl::Span<const Literal> operands) {
  return Literal(Value::Tuple({operands.rbegin(), operands.rend()}));
}

absl::StatusOr<Literal> Fail(const Instruction& /*call*/,
                             absl::Span<const Literal> /*operands*/) {
  return InvalidArgument("it always fails");
}

absl::flat_hash_map<std::string, HostFunction>& Functions() {
  static auto* const kFunctions =
      new absl::flat_hash_map<std::string, HostFunction>{
          {std::string(kFlatTarget), RunFlatCall},
          {std::string(kReverseTarget), Reverse},
          {std::string(kFailingTarget), Fail},
          {"Sharding", Identity},
          {"xla.sdy.FuncResultSharding", Identity},
          {"xla.sdy.ShardingGroup", Nothing},
          {"LayoutConstraint", Identity},
          {"annotate_device_placement", Identity},
          {"MoveToDevice", Identity},
          {"MoveToHost", Identity},
      };
  return *kFunctions;
}

}  // namespace

void RegisterCustomCall(std::string target, HostFunction function) {
  Functions().insert_or_assign(std::move(target), std::move(function));
}

const HostFunction* FindCustomCall(absl::string_view target) {
  const auto found = Functions().find(target);
  return found == Functions().end() ? nullptr : &found->second;
}

bool IsAnnotation(absl::string_view target) {
  const HostFunction* function = FindCustomCall(target);
  const auto* plain =
      function == nullptr ? nullptr : function->target<decltype(&Identity)>();
  return plain != nullptr && *plain == Identity;
}

}  // namespace hlofuzz
