#ifndef HLOFUZZ_IR_OPS_SHAPE_RULES_H_
#define HLOFUZZ_IR_OPS_SHAPE_RULES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "ir/ops/op_table.h"

// The shape rules that ops.def names. InferShape has checked the arity, the
// operands' types and the required attributes before one runs.

namespace hlofuzz::rules {

// A convolution's dim_labels has one digit for each spatial dimension.
inline constexpr int64_t kMaxSpatialDims = 10;

// elementwise_rules.cc
ShapeRule Elementwise, ToRealType, ToComplexType, ToPred, Compare, Select,
    Clamp, Convert, StochasticConvert, ReducePrecision;

// movement_rules.cc
ShapeRule Iota, Bitcast, BitcastConvert, Broadcast, Reshape, Transpose, Reverse,
    Slice, DynamicSlice, DynamicUpdateSlice, Concatenate, Pad;

// indexing_rules.cc
ShapeRule Gather, Scatter;

// reduction_rules.cc
ShapeRule Map, Reduce, ReduceWindow, SelectAndScatter, Sort, TopK, Scan;

// numerical_rules.cc
ShapeRule Dot, Convolution, BatchNormInference, BatchNormTraining,
    BatchNormGrad, TriangularSolve, Cholesky, Fft, RngBitGenerator, Rng;

// grouped_dot_rules.cc
ShapeRule RaggedDot, ScaledDot;

// structure_rules.cc
ShapeRule AsDeclared, SameAsOperand, Constant, Tuple, GetTupleElement, Call,
    While, Conditional, DeviceId;

// ordering_rules.cc
ShapeRule Token, CopyStart, CopyDone, AsyncStart, AsyncUpdate, AsyncDone;

// collective_rules.cc
ShapeRule AllReduce, ReduceScatter, AllGather, AllToAll, RaggedAllToAll,
    CollectivePermute, CollectiveBroadcast, AllReduceDone, AllGatherStart,
    CollectivePermuteStart, CollectiveDone, Send, SendDone, Recv, RecvDone;

// dynamic_rules.cc
ShapeRule GetDimensionSize, SetDimensionSize, DynamicReshape;
// Marks as bounded those dimensions of a rule's `result` whose size comes from
// a bounded dimension of an operand.
Shape WithBoundsOfOperands(Opcode opcode, const ShapeQuery& query,
                           const Shape& result);

// Helpers that several rules share, in shape_rules.cc.

// `what` names the list in the error.
absl::Status CheckDistinctDims(absl::string_view what, DimSpan dims,
                               int64_t rank);
absl::Status CheckSameDims(absl::Span<const Shape> arrays);
absl::Status CheckCalleeCount(const ShapeQuery& query, int64_t count);
absl::Status CheckParameters(const Signature& callee,
                             absl::Span<const Shape> arguments);
absl::Status CheckResult(const Signature& callee, const Shape& result);

// Checks the signature of a reducer: it takes a scalar accumulator for each of
// `arrays`, then a scalar element of each, and returns the new accumulators.
absl::Status CheckCombiner(const Signature& callee,
                           absl::Span<const Shape> arrays);

// Returns an array shape of `dims` in the element type of each of `arrays`, in
// a tuple if there are several.
absl::StatusOr<Shape> OneResultForEach(absl::Span<const Shape> arrays,
                                       DimSpan dims);

// The size of a dimension once `step - 1` holes separate its elements.
absl::StatusOr<int64_t> DilatedSize(int64_t size, int64_t step);

// Returns the number of positions of the window along each dimension.
absl::StatusOr<Dims> WindowedSizes(DimSpan sizes, const Window& window);

}  // namespace hlofuzz::rules

#endif  // HLOFUZZ_IR_OPS_SHAPE_RULES_H_
