#ifndef HLOFUZZ_FUZZ_GENERATOR_FEATURES_H_
#define HLOFUZZ_FUZZ_GENERATOR_FEATURES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "fuzz/generator/choices.h"
#include "fuzz/generator/profile.h"
#include "fuzz/generator/values.h"
#include "ir/directives/mesh.h"
#include "ir/literal/literal.h"

namespace hlofuzz {

class Instruction;

// A *family* is a group of related generator rules (rules.h). This type is a
// set of families, as a bit mask.
using Families = uint16_t;
inline constexpr Families kElementwiseFamily = 1;
inline constexpr Families kMovementFamily = 2;
inline constexpr Families kIndexingFamily = 4;
inline constexpr Families kReductionFamily = 8;
inline constexpr Families kNumericalFamily = 16;
inline constexpr Families kTupleFamily = 32;
inline constexpr Families kAlgebraFamily = 64;
inline constexpr Families kPrecisionFamily = 128;
inline constexpr Families kCallFamily = 256;
inline constexpr Families kLoopFamily = 512;
inline constexpr Families kDynamicFamily = 1024;
inline constexpr Families kOrderingFamily = 2048;
inline constexpr Families kAllFamilies = 4095;
// Manual regions and collectives. kAllFamilies leaves them out, because the
// only callees that may hold them are those of calls, loops and branches.
inline constexpr Families kDeviceFamily = 4096;
// Patterns that XLA:GPU fuses into one kernel. Only cases for a GPU have this
// family.
inline constexpr Families kKernelFamily = 8192;
// A few ops that move or index data, with shared operands and indices.
inline constexpr Families kSmallGraphFamily = 16384;
// A reduction or a dot of a large array, with the cheap ops around it.
inline constexpr Families kDenseGraphFamily = 32768;

inline constexpr int64_t kMaxGeneratedRank = 8;
// XLA gives an op to a library only from about this size on.
inline constexpr int64_t kLeastLargeElements = 4096;

// How large the arrays of a case are.
enum class Scale : uint8_t {
  kSmall,
  // Dimensions that an 8-bit index cannot span, and loop state of kilobytes.
  kLong,
  // Enough elements that XLA uses vectorized, threaded and library code.
  kLarge,
  // Short dimensions, and ranks from 5 to kMaxGeneratedRank.
  kManyDims,
};

// The ops, types, sizes and values that one case may use. Each case draws a few
// and uses them heavily. That reaches more corners than if every case used a
// little of everything.
struct Features {
  static Features Choose(Choices& choices, Aim aim = Aim::kOwnPasses);

  // Returns one of `types` that is of one of `kinds`. If there is none, it
  // returns AnyType(choices, kinds).
  ElementType Type(Choices& choices, TypeKinds kinds) const;
  int64_t Rank(Choices& choices) const;
  Dims Sizes(Choices& choices, int64_t rank) const;
  // Returns dimensions for a new array, whose shape need not match any other.
  Dims FreshSizes(Choices& choices, int64_t min_rank) const;
  Literal Values(Choices& choices, const Shape& shape) const {
    return RandomValues(choices.Fork(), shape, values);
  }
  // Whether an edit may change what the callees of `caller` compute. A compiler
  // may rely on a reducer's being associative, and on a comparator's being an
  // order, so those are changed only in cases for hlofuzz's own passes.
  bool MayChangeCalleesOf(const Instruction& caller) const;

  Families families = kElementwiseFamily;
  std::vector<ElementType> types;
  Scale scale = Scale::kSmall;
  // The sizes that dimensions are drawn from. There are few, so that shapes
  // often match.
  Dims sizes;
  // The limits on the elements of a new array, and of any array. The first is
  // lower, to leave room for ops that enlarge their operands.
  int64_t max_fresh_elements = 48;
  int64_t max_elements = 256;
  ValueKinds values;
  // Whether arrays may have layouts other than the default.
  bool layouts = false;
  // Whether most new arrays are constants, so that the ops on them get folded.
  bool constants = false;
  // Whether to use ops that XLA defines but most of its backends lack, such as
  // ragged-dot.
  bool rare_ops = false;
  // The next three are only for hlofuzz's own passes, because jaxlib drops or
  // refuses what they add, or because XLA leaves the result open.
  //
  // Whether to add control edges, shardings, and custom-calls with side
  // effects.
  bool effects = false;
  // Whether to use reducers whose order matters, and initial values that are
  // not the reducer's identity.
  bool odd_reducers = false;
  // Whether an op's operands may differ: in element type, as in a dot of bf16
  // and f32, or by one being a scalar where the others are arrays.
  bool mixed_operands = false;
  // Whether to use fma, exp2, log2 and scan. Older jaxlibs lack them, so a case
  // with one of them is unjudged there.
  bool recent_ops = false;
  // Whether dots and functions may have attributes that set their accuracy.
  bool accuracies = false;
  // Whether to use JAX's custom-calls, which XLA has only if jax is installed
  // beside jaxlib.
  bool library_calls = false;
  // Whether to use BoundRules. hlofuzz's own passes work out no bounds, so
  // their cases spend no room on those rules.
  bool bounds = false;
  // Whether to use ops that the newest XLA refuses on any CPU or GPU: `domain`,
  // and a stochastic-convert to any type other than a signed integer.
  bool beyond_xla = false;
  // See Profile::lowerable.
  bool lowerable = false;
  // The device mesh, if the case is sharded.
  std::optional<Mesh> mesh = std::nullopt;
  // Rules that choose small sizes of their own multiply their upper limit by
  // this factor, so that a sharded case has something to split.
  int64_t stretch = 1;
  // See Profile::gpu.
  bool gpu = false;
};

// Returns a random type of one of `kinds`, regardless of the case's features.
// It is never a storage type (IsStorageType), since a case has those only if
// they are in Features::types.
ElementType AnyType(Choices& choices, TypeKinds kinds);

// Returns a random storage type of one of `kinds`, with at least `least_bits`.
ElementType AnyStorageType(Choices& choices, TypeKinds kinds, int least_bits);

// Returns one of the types that numerical libraries take, most often f32.
ElementType LibraryType(Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_FEATURES_H_
