#include "fuzz/generator/splice.h"

#include <algorithm>
#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "ir/graph/cloner.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

class Splicer {
 public:
  Splicer(Scope& scope, const Module& piece, int mutations)
      : scope_(scope),
        choices_(scope.choices()),
        piece_(piece),
        mutations_(mutations),
        counterparts_(piece.entry()->id_limit()) {}

  void Run() {
    for (const Instruction* original : piece_.entry()->PostOrder()) {
      // It only gathers the results, which are on offer as it is.
      if (original->is_root() && original->Is(Opcode::kTuple)) continue;
      Instruction* value = original->Is(Opcode::kParameter)
                               ? WithShape(scope_, original->shape())
                               : Replay(*original);
      counterparts_[original->id()] = value;
      const bool is_result =
          original->is_root() ||
          std::ranges::any_of(original->users(), &Instruction::is_root);
      if (value->shape().is_array() ||
          (is_result && !value->Is(Opcode::kTuple)))
        scope_.Offer(value);
      if (value->shape().is_array() && Mutates()) Interpose(*original);
    }
  }

 private:
  // There are about three chances for each instruction.
  bool Mutates() {
    return choices_.Below(3 * piece_.instruction_count()) >=
           3 * piece_.instruction_count() - mutations_;
  }

  void Interpose(const Instruction& original) {
    Instruction*& value = counterparts_[original.id()];
    scope_.Suggest(value);
    Grow(scope_, choices_.Between(1, 3));
    scope_.Suggest(nullptr);
    value = Result(scope_, value->shape());
  }

  Instruction* Replay(const Instruction& original) {
    InstructionSpec spec = original.spec();
    if (Mutates()) Tweak(spec);
    for (Instruction*& operand : spec.operands) {
      operand = counterparts_[operand->id()];
      if (operand->shape().is_array() && Mutates())
        operand = WithShape(scope_, operand->shape());
    }
    Builder::Options options = {.attributes = spec.attributes};
    // A tuple takes its layouts from its elements.
    if (spec.shape.is_array() ? !original.Is(Opcode::kGetTupleElement)
                              : HasTrait(spec.opcode, kDeclaresShape))
      options.shape = spec.shape;
    for (const auto [role, callee] : spec.callees)
      options.callees.push_back(Import(*callee, original));

    const int64_t mark = scope_.computation().id_limit();
    scope_.state().too_costly = false;
    Instruction* value = scope_.Op(spec.opcode, spec.operands, options);
    if (!std::exchange(scope_.state().too_costly, false) &&
        !scope_.IsShunnedSince(mark))
      return value;
    scope_.Retract(mark);
    return WithShape(scope_, original.shape());
  }

  Computation* Import(const Computation& callee, const Instruction& caller) {
    const bool may_change = scope_.features().MayChangeCalleesOf(caller);
    Computation* copy =
        CloneInto(scope_.state().module, callee, [&](InstructionSpec& spec) {
          if (Mutates() && may_change) Tweak(spec);
        });
    scope_.state().room -= copy->instruction_count();
    return copy;
  }

  // Keeps the shape, and so all users valid.
  void Tweak(InstructionSpec& spec) {
    const ElementType type = spec.shape.type();
    if (spec.opcode == Opcode::kConstant && spec.shape.is_array()) {
      spec.attributes
          .Set(attr::kValue, scope_.features().Values(choices_, spec.shape))
          .Remove(AttributeId::kValueText);
    } else if (spec.opcode == Opcode::kCompare &&
               !IsComplex(spec.operands[0]->shape().type())) {
      spec.attributes.Set(attr::kDirection,
                          static_cast<Direction>(choices_.Below(6)));
    } else if (InfoOf(spec.opcode).rule == InfoOf(Opcode::kAdd).rule) {
      spec.opcode = SiblingOf(scope_, spec.opcode, type);
    }
  }

  Scope& scope_;
  Choices& choices_;
  const Module& piece_;
  int mutations_;
  // By id, of the piece's entry.
  std::vector<Instruction*> counterparts_;
};

}  // namespace

void Splice(Scope& scope, const Module& piece, int mutations) {
  Splicer(scope, piece, mutations).Run();
}

}  // namespace hlofuzz
