#ifndef HLOFUZZ_IR_DIRECTIVES_SHARDING_H_
#define HLOFUZZ_IR_DIRECTIVES_SHARDING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "ir/shape/dims.h"

namespace hlofuzz {

// How a value is spread over devices: the text after `sharding=`.
struct Sharding {
  enum class Kind : uint8_t {
    kReplicated,
    kManual,
    kUnreduced,
    // `{unknown}`: the compiler chooses.
    kUnknown,
    // All of it is on one device.
    kMaximal,
    kTiled,
    // Over the axes of a named mesh. Only the mesh's devices are modelled.
    kNamed,
    kTuple,
    // A form that hlofuzz does not know.
    kUnread,
  };

  // Never fails: what it cannot read is kUnread.
  static Sharding Parse(absl::string_view text);
  // Not for kNamed or kUnread, nor for a tuple that holds one.
  std::string ToString() const;
  bool is_printable() const;

  // How many devices a program with this sharding needs at least.
  int64_t device_count() const;

  bool operator==(const Sharding&) const = default;

  Kind kind = Kind::kReplicated;
  // The number of tiles along each dimension, and then along each subgroup.
  Dims tiles = {};
  // What the devices along each of the last dimensions of `tiles` share:
  // kReplicated, kManual or kUnreduced.
  std::vector<Kind> subgroups = {};
  // The device of each tile in row-major order, or the one of kMaximal. If it
  // is empty, the devices are an iota of `iota_sizes`, transposed by
  // `iota_order`. Real meshes have thousands, so that form is not expanded.
  std::vector<int64_t> devices = {};
  Dims iota_sizes = {};
  Dims iota_order = {};
  // Of a tuple: one for each array in it, depth first.
  std::vector<Sharding> leaves = {};
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_DIRECTIVES_SHARDING_H_
