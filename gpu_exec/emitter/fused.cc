#include "gpu_exec/emitter/fused.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/scalars.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {
namespace {

Shape LeafShape(const Instruction& member, int64_t leaf) {
  return member.shape().Leaves()[leaf];
}

bool IsScalarConstant(const Instruction& member) {
  return member.Is(Opcode::kConstant) && member.shape().element_count() == 1;
}

}  // namespace

Fused::Fused(const Instruction& op, absl::Span<const Array> inputs, Code& code)
    : root_(RootOf(op)), code_(code) {
  const bool is_fusion = op.Is(Opcode::kFusion);
  const Array* input = inputs.data();
  for (const Instruction* outside :
       is_fusion ? op.callee()->parameters() : op.operands()) {
    std::vector<Source> leaves(LeafCount(outside->shape()));
    for (Source& leaf : leaves) leaf.input = input++;
    sources_[outside] = std::move(leaves);
  }
  if (!is_fusion) {
    AddMember(op);
    return;
  }
  const auto sources_of = [&](const Instruction* member) -> auto& {
    return sources_.at(member);
  };
  for (const Instruction* member : op.callee()->PostOrder()) {
    if (auto forwarded = ForwardedLeaves<Source>(*member, sources_of)) {
      sources_[member] = *std::move(forwarded);
    } else if (!member->Is(Opcode::kParameter)) {
      AddMember(*member);
    }
  }
}

void Fused::AddMember(const Instruction& member) {
  for (int64_t i = 0; i < member.operand_count(); ++i) {
    const Source& source = SourceOf(member, i);
    const Shape& shape = member.operand(i)->shape();
    if (source.member == nullptr || IsScalarConstant(*source.member) ||
        shape.element_count() == 0 || ReadsAtOwnIndex(member, i) ||
        lambdas_.contains(std::pair(source.member, source.leaf))) {
      continue;
    }
    std::string lambda = code_.IndexLambda(
        shape.rank(), shape.type(),
        [&](const Index& index) { return Compute({source}, index)[0]; });
    lambdas_[{source.member, source.leaf}] = std::move(lambda);
  }
  positions_.emplace(&member, positions_.size());
  std::vector<Source>& leaves = sources_[&member];
  for (int64_t leaf = 0; leaf < LeafCount(member.shape()); ++leaf)
    leaves.push_back({&member, leaf});
}

Expr Fused::Read(const Source& source, const Index& index) const {
  const Shape shape = source.input != nullptr
                          ? source.input->shape
                          : LeafShape(*source.member, source.leaf);
  // Such a read never runs, but it must compile.
  if (shape.element_count() == 0) return Zero(shape.type());
  if (source.input != nullptr) return (*source.input)[index];
  if (IsScalarConstant(*source.member))
    return ScalarText(source.member->Get(attr::kValue));
  const std::string& lambda =
      lambdas_.at(std::pair(source.member, source.leaf));
  code_.Charge(code_.StepsOf(lambda));
  return Call(lambda, index.coordinates());
}

std::vector<const Instruction*> Fused::ComputedInLine(
    absl::Span<const Source> wanted) const {
  std::vector<const Instruction*> members;
  absl::flat_hash_set<const Instruction*> seen;
  const auto include = [&](const Source& source) {
    if (source.member != nullptr && !IsScalarConstant(*source.member) &&
        seen.insert(source.member).second) {
      members.push_back(source.member);
    }
  };
  std::ranges::for_each(wanted, include);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t next = 0; next < members.size(); ++next) {
    const Instruction& member = *members[next];
    for (int64_t i = 0; i < member.operand_count(); ++i) {
      if (ReadsAtOwnIndex(member, i)) include(SourceOf(member, i));
    }
  }
  std::ranges::sort(members, {}, [&](const Instruction* member) {
    return positions_.at(member);
  });
  return members;
}

Exprs Fused::Compute(absl::Span<const Source> wanted, const Index& index) {
  absl::flat_hash_map<const Instruction*, Exprs> computed;
  const auto at_index = [&](const Source& source) {
    const auto found = computed.find(source.member);
    return found == computed.end() ? Read(source, index)
                                   : found->second[source.leaf];
  };
  const std::vector<const Instruction*> members = ComputedInLine(wanted);
  for (const Instruction* member : members) {
    const auto read = [&](int64_t operand, const Index& at) {
      const Source& source = SourceOf(*member, operand);
      return ReadsAtOwnIndex(*member, operand) ? at_index(source)
                                               : Read(source, at);
    };
    Exprs leaves =
        FindElementRule(member->opcode())({*member, index, read, code_});
    for (int64_t i = 0; i < leaves.size() && member != members.back(); ++i)
      leaves[i] = code_.Let(LeafShape(*member, i).type(), leaves[i]);
    computed[member] = std::move(leaves);
  }
  Exprs results;
  for (const Source& source : wanted) results.push_back(at_index(source));
  return results;
}

Exprs Fused::Results(DimSpan leaves, const Index& index) {
  std::vector<Source> wanted;
  for (const int64_t leaf : leaves) wanted.push_back(sources_.at(&root_)[leaf]);
  return Compute(wanted, index);
}

}  // namespace hlofuzz::gpu
