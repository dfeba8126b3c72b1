#include "gpu_exec/emitter/functions.h"

#include <utility>
#include <vector>

#include "gpu_exec/emitter/op_writer.h"
#include "passes/analysis/trip_count.h"
#include "passes/leaves.h"
#include "passes/lowering/in_place.h"

namespace hlofuzz::gpu {
namespace {

using Arrays = std::vector<Array>;

Arrays Locals(const Shape& shape, Code& code) {
  Arrays arrays;
  for (const Shape& leaf : shape.Leaves()) arrays.push_back(code.Local(leaf));
  return arrays;
}

void CopyArrays(absl::Span<const Array> to, absl::Span<const Array> from,
                Code& code) {
  for (size_t i = 0; i < to.size(); ++i)
    code.For(to[i].shape,
             [&](const Index& at) { code.Assign(to[i][at], from[i][at]); });
}

DefinitionPtr FunctionFor(const Computation& computation, EmitterState& state);

Arrays CallWith(const Computation& computation, Exprs arguments, Code& code) {
  Arrays results = Locals(computation.root()->shape(), code);
  for (const Array& result : results) arguments.emplace_back(result.name);
  const DefinitionPtr function = FunctionFor(computation, code.state());
  code.Line(Call(code.Need(function), arguments), ";");
  code.Charge(function->steps);
  return results;
}

Arrays CallOnArrays(const Computation& computation, const Arrays& arrays,
                    Code& code) {
  Exprs arguments;
  for (const Array& array : arrays) arguments.emplace_back(array.name);
  return CallWith(computation, std::move(arguments), code);
}

// Scalars are passed as variables, and arrays as row-major pointers. The leaves
// of the result are the last parameters.
class FunctionWriter {
 public:
  explicit FunctionWriter(EmitterState& state) : code_(state) {}

  DefinitionPtr Write(const Computation& computation) && {
    for (const Instruction* parameter : computation.parameters())
      values_[parameter] = Declare(parameter->shape(), /*is_result=*/false);
    const Arrays results =
        Declare(computation.root()->shape(), /*is_result=*/true);
    for (const Instruction* op : computation.PostOrder()) {
      if (op->Is(Opcode::kParameter)) continue;
      Arrays leaves = Write(*op);
      values_[op] = std::move(leaves);
    }
    CopyArrays(results, values_.at(computation.root()), code_);
    return std::move(code_).Finish(
        "static __device__ void",
        Cat("apply_", NameOf(computation.root()->opcode())),
        Call("", parameters_).text());
  }

 private:
  Arrays Declare(const Shape& shape, bool is_result) {
    Arrays arrays;
    for (const Shape& leaf : shape.Leaves()) {
      const Array& array = arrays.emplace_back(
          Cat(is_result ? "out" : "in", parameters_.size()),
          Shape::Array(leaf.type(), leaf.dims()), leaf.rank() == 0);
      const char* const passing = !array.is_variable ? "*"
                                  : is_result        ? "&"
                                                     : "";
      parameters_.emplace_back(Cat(is_result ? "" : "const ", leaf.type(),
                                   passing, " ", array.name));
    }
    return arrays;
  }

  Arrays Write(const Instruction& op) {
    const auto values_of = [&](const Instruction* operand) -> auto& {
      return values_.at(operand);
    };
    if (auto forwarded = ForwardedLeaves<Array>(op, values_of))
      return *std::move(forwarded);
    Arrays inputs;
    for (const Instruction* operand : op.operands())
      std::ranges::copy(values_.at(operand), std::back_inserter(inputs));
    if (op.Is(Opcode::kCall)) return CallOnArrays(*op.callee(), inputs, code_);

    Arrays outputs = Locals(op.shape(), code_);
    if (op.Is(Opcode::kWhile)) {
      CopyArrays(outputs, inputs, code_);
      // Trips that depend on the data are bounded by the budget of the
      // interpreter, which takes far longer for each.
      code_.Repeat(static_cast<double>(TripCount(op).value_or(0)) + 1,
                   [&] { Loop(op, outputs); });
    } else if (op.Is(Opcode::kConditional)) {
      Branch(op, outputs);
    } else {
      if (UpdatedOperandCount(op) > 0) CopyArrays(outputs, inputs, code_);
      OpWriter(op, std::move(inputs), outputs, code_).Write();
    }
    return outputs;
  }

  void Loop(const Instruction& loop, const Arrays& state) {
    code_.Block("while (true)", [&] {
      code_.Line("if (!",
                 CallOnArrays(*loop.while_condition(), state, code_)[0].name,
                 ") break;");
      CopyArrays(state, CallOnArrays(*loop.while_body(), state, code_), code_);
    });
  }

  void Branch(const Instruction& op, const Arrays& outputs) {
    const Array& selector = values_.at(op.operand(0))[0];
    for (int64_t i = 0; i < op.callee_count(); ++i) {
      const std::string test = selector.type() == ElementType::kPred
                                   ? selector.name
                                   : Cat(selector.name, " == ", i);
      code_.Block(Cat(i > 0 ? "else " : "",
                      i + 1 < op.callee_count() ? "if (" + test + ")" : ""),
                  [&] {
                    CopyArrays(
                        outputs,
                        CallOnArrays(*op.callee(i),
                                     values_.at(op.operand(i + 1)), code_),
                        code_);
                  });
    }
  }

  Code code_;
  Exprs parameters_;
  absl::flat_hash_map<const Instruction*, Arrays> values_;
};

DefinitionPtr FunctionFor(const Computation& computation, EmitterState& state) {
  if (!state.functions.contains(&computation)) {
    DefinitionPtr function = FunctionWriter(state).Write(computation);
    state.functions[&computation] = std::move(function);
  }
  return state.functions.at(&computation);
}

}  // namespace

Exprs CallOnScalars(const Computation& computation, const Exprs& arguments,
                    Code& code) {
  Exprs results;
  for (const Array& result : CallWith(computation, arguments, code))
    results.emplace_back(result.name);
  return results;
}

void Accumulate(const Computation& combiner, const Exprs& sums,
                const Exprs& terms, Code& code) {
  Exprs arguments = sums;
  arguments.insert(arguments.end(), terms.begin(), terms.end());
  const Exprs results = CallOnScalars(combiner, arguments, code);
  for (size_t i = 0; i < sums.size(); ++i) code.Assign(sums[i], results[i]);
}

}  // namespace hlofuzz::gpu
