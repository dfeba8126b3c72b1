#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_DOMAIN_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_DOMAIN_H_

#include "reference_interp/core/domain.h"
#include "reference_interp/ranges/range_ops.h"

namespace hlofuzz {

// The domain in which every Value is a Bounds (bounds.h), which holds all
// values that XLA may give for each element.
class RangeDomain final : public Domain {
 public:
  // With `is_sharded`, a subnormal may be flushed although nothing computes
  // with it, since the partitioner moves data by adding it to zeros.
  explicit RangeDomain(SignedOverflow overflow, PinnedResults pinned = {},
                       bool is_sharded = false)
      : overflow_(overflow), pinned_(pinned), is_sharded_(is_sharded) {}

  size_t CellSize(ElementType type) const override {
    return Bounds::CellSize(type);
  }
  Value FromLiteral(const Literal& array) const override;
  std::optional<int64_t> KnownInteger(const Value& array,
                                      int64_t offset) const override {
    return LoadAs<IntegerSet>(array.cell(offset)).only();
  }
  Value Unknown(const Shape& array) const override { return Bounds(array); }
  Value Either(const Value& a, const Value& b) const override;
  Value Reinterpret(const Value& array, const Shape& shape) const override;
  absl::StatusOr<Value> Compute(const Instruction& instruction,
                                ValueSpan operands) const override;
  Accumulator AccumulatorFor(Opcode opcode, ElementType type) const override;
  StructuralOp* Override(Opcode opcode) const override;

 private:
  // What the partitioner may make of values that no arithmetic has touched.
  Value AfterMoving(const Bounds& exact) const;

  SignedOverflow overflow_;
  PinnedResults pinned_;
  bool is_sharded_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_DOMAIN_H_
