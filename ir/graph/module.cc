#include "ir/graph/module.h"

#include <algorithm>

#include "base/status.h"
#include "ir/graph/cloner.h"
#include "ir/graph/post_order.h"

namespace hlofuzz {

Computation* Module::AddComputation(std::string name) {
  return slots_.emplace_back(new Computation(std::move(name), this, id_limit()))
      .get();
}

void Module::RemoveComputation(Computation* computation) {
  HLO_CHECK(computation->parent() == this && !computation->is_removed());
  computation->Unlink();
  computation->removed_ = true;
  if (entry_ == computation) entry_ = nullptr;
}

void Module::RemoveIfUncalled(Computation* computation) {
  std::vector<Computation*> candidates = {computation};
  while (!candidates.empty()) {
    Computation* candidate = candidates.back();
    candidates.pop_back();
    if (candidate->is_removed() || candidate == entry_ ||
        !candidate->call_sites().empty()) {
      continue;
    }
    for (const auto [callee, count] : candidate->callee_computations()) {
      candidates.push_back(callee);
    }
    RemoveComputation(candidate);
  }
}

std::vector<Computation*> Module::computations() const {
  std::vector<Computation*> live;
  live.reserve(slots_.size());
  for (const auto& slot : slots_) {
    if (!slot->is_removed()) live.push_back(slot.get());
  }
  return live;
}

std::vector<Computation*> Module::PostOrder() const {
  return PostOrderFrom<Computation>(
      computations(), id_limit(),
      [](const Computation* node, int64_t edge) -> Computation* {
        const CountedSet<Computation>& callees = node->callee_computations();
        return edge < callees.size() ? callees.begin()[edge].member : nullptr;
      });
}

int64_t Module::instruction_count() const {
  int64_t count = 0;
  for (const auto& slot : slots_) {
    if (!slot->is_removed()) count += slot->instruction_count();
  }
  return count;
}

bool Module::has_unbounded_shapes() const {
  return std::ranges::any_of(
      computations(), [](const Computation* computation) {
        return std::ranges::any_of(computation->instructions(),
                                   &Shape::is_unbounded, &Instruction::shape);
      });
}

void Module::Compact() {
  std::erase_if(slots_, [](const auto& slot) { return slot->is_removed(); });
  for (int64_t id = 0; id < id_limit(); ++id) {
    slots_[id]->id_ = id;
    slots_[id]->Compact();
  }
}

std::string Module::NumberedName(absl::string_view stem) {
  return absl::StrCat(stem, ".", ++last_number_);
}

// Passes decide by the order of things, so the clone is built in the order that
// the printer writes. It then behaves as the module does when read from a file.
std::unique_ptr<Module> Module::Clone() const {
  auto clone = std::make_unique<Module>("");
  clone->header_ = header_;
  std::vector<Computation*> clones(id_limit());
  for (const Computation* source : PostOrder()) {
    Computation* target = clone->AddComputation(source->name());
    target->mutable_attributes() = source->attributes();
    Cloner cloner(*source, *target,
                  [&](Computation* callee) { return clones[callee->id()]; });
    target->set_root(cloner.CloneAll());
    clones[source->id()] = target;
  }
  if (entry_ != nullptr) clone->entry_ = clones[entry_->id()];
  return clone;
}

void Module::RemoveUnreachable() {
  for (Computation* computation : computations()) {
    if (!computation->is_removed()) RemoveIfUncalled(computation);
  }
}

}  // namespace hlofuzz
