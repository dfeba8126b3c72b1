// Edits to tuples: outputs, the state of loops, and what branches take and
// give.

#include <algorithm>
#include <map>
#include <utility>

#include "fuzz/editing/removal.h"
#include "fuzz/editing/shardings.h"
#include "fuzz/reducer/flows.h"
#include "fuzz/reducer/reductions.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

// Values that must all have one tuple shape.
using TupleClass = std::vector<Instruction*>;

bool PassesValuesOn(Instruction* op) { return !FlowsThrough(op).empty(); }

bool IsInput(const Instruction& op) {
  return op.Is(Opcode::kParameter) && op.parent()->is_entry();
}

// Whether nothing but the members of its class depends on its shape.
bool CanChangeShape(Instruction* tuple) {
  const bool in_signature = tuple->is_root() || tuple->Is(Opcode::kParameter);
  if (in_signature &&
      !std::ranges::all_of(tuple->parent()->caller_instructions(),
                           PassesValuesOn))
    return false;
  return (tuple->Is(Opcode::kTuple) || tuple->Is(Opcode::kParameter) ||
          PassesValuesOn(tuple)) &&
         std::ranges::all_of(tuple->users(), [](Instruction* user) {
           return user->Is(Opcode::kGetTupleElement) || PassesValuesOn(user);
         });
}

std::vector<TupleClass> ChangeableClasses(const Draft& draft) {
  const std::vector<Instruction*> all = draft.instructions();
  absl::flat_hash_map<const Instruction*, int64_t> numbers;
  for (int64_t i = 0; i < all.size(); ++i) numbers[all[i]] = i;
  DisjointSets sets(std::ssize(all));
  for (Instruction* op : all) {
    for (const auto [a, b] : FlowsThrough(op))
      sets.Join(numbers[a], numbers[b]);
  }
  std::map<int64_t, TupleClass, std::greater<>> outermost_first;
  for (Instruction* op : all) {
    if (op->shape().is_tuple())
      outermost_first[sets.Find(numbers[op])].push_back(op);
  }
  std::vector<TupleClass> classes;
  for (auto& [number, members] : outermost_first) {
    if (std::ranges::all_of(members, CanChangeShape))
      classes.push_back(std::move(members));
  }
  return classes;
}

InstructionList Readers(const Instruction& tuple) {
  InstructionList readers;
  for (Instruction* user : tuple.users()) {
    if (user->Is(Opcode::kGetTupleElement)) readers.push_back(user);
  }
  return readers;
}

// `kept` ascend.
void KeepElements(Draft& draft, Instruction* tuple, DimSpan kept) {
  Dims new_indices(tuple->shape().tuple_size(), -1);
  for (int64_t i = 0; i < kept.size(); ++i) new_indices[kept[i]] = i;
  for (Instruction* reader : Readers(*tuple)) {
    const int64_t index = new_indices[reader->Get(attr::kIndex)];
    if (index >= 0) {
      reader->mutable_attributes().Set(attr::kIndex, index);
    } else {
      draft.Replace(reader, draft.ConstantsFor(*reader));
      reader->parent()->Remove(reader);
    }
  }
  KeepTupleElements(*tuple, kept);
  tuple->mutable_attributes().RemoveOpaque(directive::kAliasing);
  if (tuple->Is(Opcode::kTuple)) KeepOperands(*tuple, kept);
  if (const std::optional<Literal> value = draft.ValueOf(*tuple)) {
    std::vector<Value> elements;
    for (const int64_t index : kept) elements.push_back(value->element(index));
    draft.SetValue(tuple, Literal(Value::Tuple(std::move(elements))));
  }
  if (!IsInput(*tuple)) return;
  draft.donations().MovePaths(*tuple, [&](Dims& path) {
    path[0] = new_indices[path[0]];
    return path[0] >= 0;
  });
}

void Unwrap(Draft& draft, Instruction* tuple) {
  const InstructionList readers = Readers(*tuple);
  UnwrapTupleShape(*tuple);
  tuple->mutable_attributes().RemoveOpaque(directive::kAliasing);
  if (const std::optional<Literal> value = draft.ValueOf(*tuple))
    draft.SetValue(tuple, value->element(0));
  for (Instruction* reader : readers) draft.Replace(reader, tuple);
  if (!IsInput(*tuple)) return;
  draft.donations().MovePaths(*tuple, [](Dims& path) {
    path.erase(path.begin());
    return true;
  });
}

}  // namespace

namespace edits {

void DropTupleElements(Draft& draft, Chunk& chunk) {
  const std::vector<TupleClass> classes = ChangeableClasses(draft);
  std::vector<std::pair<const TupleClass*, int64_t>> elements;
  for (const TupleClass& members : classes) {
    const int64_t size = members[0]->shape().tuple_size();
    for (int64_t i = size; size > 1 && i-- > 0;)
      elements.emplace_back(&members, i);
  }
  elements = chunk.Of(std::move(elements));
  for (auto element = elements.begin(); element != elements.end();) {
    const TupleClass* members = element->first;
    Dims kept = Sequence(members->front()->shape().tuple_size());
    for (; element != elements.end() && element->first == members; ++element)
      kept[element->second] = -1;
    kept.erase(std::remove(kept.begin(), kept.end(), -1), kept.end());
    if (kept.empty()) kept = {0};
    for (Instruction* tuple : *members) KeepElements(draft, tuple, kept);
  }
}

void UnwrapTuples(Draft& draft, Chunk& chunk) {
  const auto is_site = [](const TupleClass& members) {
    return members[0]->shape().tuple_size() == 1;
  };
  for (const TupleClass& members :
       chunk.Of(ChangeableClasses(draft), is_site)) {
    for (Instruction* tuple : members) Unwrap(draft, tuple);
    for (Instruction* tuple : members) {
      if (!tuple->Is(Opcode::kTuple)) continue;
      Instruction* element = tuple->operand(0);
      if (!HasSharding(*element)) SetShardings(*element, ShardingsOf(*tuple));
      draft.Replace(tuple, element);
    }
  }
}

}  // namespace edits
}  // namespace hlofuzz
