#ifndef HLOFUZZ_GPU_EXEC_PTX_KERNEL_H_
#define HLOFUZZ_GPU_EXEC_PTX_KERNEL_H_

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "gpu_exec/ptx/types.h"

// A kernel as the interpreter runs it: one list of instructions, with all calls
// inlined, whose operands are all registers.

namespace hlofuzz::ptx {

struct Form;

// An index into a thread's registers. Immediates and the addresses of variables
// get registers too.
using Register = uint32_t;

// The registers that every kernel has. Each of the last four is the first of
// three, for x, y and z.
inline constexpr Register kZero = 0;
// Receives what is written to PTX's sink symbol `_`.
inline constexpr Register kSink = 1;
inline constexpr Register kCarry = 2;
inline constexpr Register kLaneId = 3;
inline constexpr Register kThreadIndex = 4;
inline constexpr Register kBlockSize = 7;
inline constexpr Register kBlockIndex = 10;
inline constexpr Register kGridSize = 13;
inline constexpr Register kFirstFreeRegister = 16;

// A kernel's parameters have addresses from here on. Lower addresses are the
// parameters of calls, which lie in the thread's local memory.
inline constexpr uint64_t kFirstParameter = uint64_t{1} << 30;

enum class Space : uint8_t { kGeneric, kShared, kLocal, kParameter, kGlobal };

// How an atomic, a reduction or a comparison combines two values.
enum class Combiner : uint8_t {
  kNone,
  kAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kIncrement,
  kDecrement,
  kExchange,
};

// The modifiers of an opcode that are simply present or absent, as bits.
enum class Flag : uint16_t {
  kFlushes = 1,         // .ftz
  kSaturates = 2,       // .sat
  kStaysFinite = 4,     // .satfinite
  kRelu = 8,            // .relu
  kKeepsNan = 16,       // .NaN
  kRounds = 32,         // .rn, .rz, ...
  kToIntegral = 64,     // .rni, .rzi, ...
  kCarries = 128,       // .cc
  kTransposes = 256,    // .trans
  kIsOrdered = 512,     // .volatile, .relaxed, .acquire, .release
  kClamps = 1024,       // .clamp
  kShiftAmount = 2048,  // .shiftamt
};

// The ways in which two values can compare, as bits.
inline constexpr int kLess = 1;
inline constexpr int kEqual = 2;
inline constexpr int kGreater = 4;
inline constexpr int kUnordered = 8;

// The decoded form of an opcode such as "cvt.rn.f16.f32".
struct Mnemonic {
  bool Has(Flag flag) const { return (flags & static_cast<int>(flag)) != 0; }

  // Null if the interpreter lacks the instruction.
  const Form* form = nullptr;
  // The types, in the order in which the opcode names them.
  absl::InlinedVector<const Type*, 4> types;
  // The numbers in words such as m16n8k8 and x4.
  absl::InlinedVector<int, 3> numbers;
  int flags = 0;
  // For a comparison: the set of kLess, kEqual and so on for which it is true.
  int holds_for = 0;
  Rounding rounding = Rounding::kNearestEven;
  Space space = Space::kGeneric;
  Combiner combiner = Combiner::kNone;
};

struct Operand {
  Register reg() const { return registers[0]; }
  int64_t size() const { return std::ssize(registers); }

  // One register, or all those of a vector {a, b}, of a pair p|q or of an
  // address [base, {x, y}].
  absl::InlinedVector<Register, 4> registers = {kZero};
  // For an address, what it adds to its base. For a label, the index of the
  // instruction that it names.
  int64_t offset = 0;
  bool is_address = false;
  bool is_vector = false;
  // Whether it is a predicate that is written !p.
  bool is_negated = false;
  // Whether it was declared as .pred.
  bool is_predicate = false;
};

struct Op : Mnemonic {
  const Type& type(int index = 0) const { return *types[index]; }
  // Returns kZero for an operand that was left out.
  Register reg(size_t index) const {
    return index < operands.size() ? operands[index].reg() : kZero;
  }

  std::vector<Operand> operands;
  // The instruction runs in the lanes where this predicate differs from
  // `skips_if`.
  Register guard = kZero;
  bool skips_if = true;
  int line = 0;
  std::string opcode;
};

// A variable in global or constant memory.
struct Variable {
  std::string name;
  // The first bytes of the variable. The rest are zero.
  std::string initial_bytes;
  int64_t size = 0;
};

struct Kernel {
  struct Parameter {
    int64_t offset = 0;
    int64_t size = 0;
  };

  std::string name;
  std::vector<Op> ops;
  Register register_count = kFirstFreeRegister;
  std::vector<std::pair<Register, uint64_t>> constants;
  // Each variable, with the register that holds its address.
  std::vector<std::pair<Register, Variable>> variables;
  std::vector<Parameter> parameters;
  int64_t local_bytes = 0;
  // The size of the static shared variables. The launch's dynamic shared memory
  // comes after them, and `dynamic_shared` is the register for its address.
  int64_t shared_bytes = 0;
  Register dynamic_shared = kSink;
  // The block size that .reqntid demands, or empty.
  std::vector<int64_t> required_threads;
  // The size of a cluster in blocks, as .reqnctapercluster gives it, or empty.
  std::vector<int64_t> cluster_blocks;
  // Whether PTX fixes every bit of the kernel's results, NaN payloads aside.
  bool is_exact = true;
};

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_KERNEL_H_
