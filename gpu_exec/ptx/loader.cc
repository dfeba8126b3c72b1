#include "gpu_exec/ptx/loader.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "gpu_exec/ptx/forms.h"
#include "gpu_exec/ptx/symbols.h"

namespace hlofuzz::ptx {
namespace {

// These bound a kernel with all of its calls inlined.
constexpr int64_t kMaxTokens = 4'000'000;
constexpr int64_t kMaxRegisters = 200'000;
constexpr int64_t kMaxLocalBytes = 512 << 10;
constexpr int64_t kMaxSharedBytes = 256 << 10;
constexpr int kMaxCallDepth = 64;
constexpr int kMaxBlockDepth = 64;

// What all the functions of one kernel share while they are read.
struct Loading {
  const Module& module;
  Kernel& kernel;
  Symbols symbols = Symbols(module, kernel);
  absl::flat_hash_map<absl::string_view, Mnemonic> mnemonics = {};
  int64_t tokens = 0;
};

// Whether an operand may stand for this letter of Form::operands.
bool Suits(char letter, const Operand& operand) {
  if (letter == 'a' || (letter == 'A' && operand.is_address))
    return operand.is_address;
  return !operand.is_address &&
         (operand.size() == 1 || letter == 'D' || letter == 'S');
}

// Appends the instructions of one function to the kernel.
class BodyReader {
 public:
  BodyReader(Loading& loading, const Function& function,
             Symbols::Scope parameters, int depth)
      : loading_(loading),
        ops_(loading.kernel.ops),
        cursor_(function.body),
        depth_(depth),
        scopes_{std::move(parameters)} {}

  absl::Status Read() {
    loading_.tokens += std::ssize(cursor_.rest());
    if (depth_ > kMaxCallDepth)
      return Unimplemented("the kernel is recursive, or its calls nest deeply");
    ReadBlock();
    for (const Jump& jump : jumps_) {
      if (jump.label != kEnd) cursor_.Fail("there is no label ", jump.label);
      ops_[jump.op].operands[jump.operand].offset = std::ssize(ops_);
    }
    return cursor_.status();
  }

 private:
  // An operand whose label is yet to be found.
  struct Jump {
    absl::string_view label;
    size_t op;
    size_t operand;
  };
  // The label after the function's last instruction. No text can name it.
  static constexpr absl::string_view kEnd = " end";

  void ReadBlock() {
    if (scopes_.size() > kMaxBlockDepth) cursor_.Fail("blocks nest too deeply");
    scopes_.emplace_back();
    absl::flat_hash_map<absl::string_view, int64_t> labels;
    std::vector<Jump> outer_jumps = std::exchange(jumps_, {});
    while (!cursor_.at_end() && !cursor_.Accept("}")) {
      if (cursor_.Peek(1) == ":" && cursor_.Peek(2) != ".branchtargets") {
        labels[cursor_.Next()] = std::ssize(ops_);
        cursor_.Next();
      } else {
        ReadStatement();
        CheckLimits();
      }
    }
    for (const Jump& jump : jumps_) {
      const auto label = labels.find(jump.label);
      if (label == labels.end()) {
        outer_jumps.push_back(jump);
      } else {
        ops_[jump.op].operands[jump.operand].offset = label->second;
      }
    }
    jumps_ = std::move(outer_jumps);
    scopes_.pop_back();
  }

  void CheckLimits() {
    const Kernel& kernel = loading_.kernel;
    if (loading_.tokens > kMaxTokens || kernel.register_count > kMaxRegisters ||
        kernel.local_bytes > kMaxLocalBytes ||
        kernel.shared_bytes > kMaxSharedBytes)
      cursor_.Fail(
          Unimplemented("the kernel is too large for the PTX interpreter"));
  }

  void ReadStatement() {
    if (cursor_.Accept("{")) {
      ReadBlock();
    } else if (cursor_.Peek(1) == ":") {
      ReadBranchTargets();
    } else if (cursor_.Accept(".reg")) {
      ReadRegisters();
    } else if (cursor_.Accept(".pragma")) {
      cursor_.SkipPast(";");
    } else if (cursor_.Accept(".loc")) {
      cursor_.SkipRestOfLine();
    } else if (absl::StartsWith(cursor_.Peek(), ".")) {
      const Declaration declared = Declaration::Read(cursor_);
      cursor_.Expect(";");
      scopes_.back()[declared.variable.name] = loading_.symbols.Place(declared);
    } else {
      ReadInstruction();
    }
  }

  void ReadBranchTargets() {
    std::vector<absl::string_view>& labels = branch_targets_[cursor_.Next()];
    cursor_.Expect(":");
    cursor_.Expect(".branchtargets");
    do {
      labels.push_back(cursor_.Next());
    } while (cursor_.Accept(","));
    cursor_.Expect(";");
  }

  void ReadRegisters() {
    const bool are_predicates = cursor_.Next() == ".pred";
    do {
      const absl::string_view name = cursor_.Next();
      int64_t count = 0;
      if (cursor_.Accept("<")) {
        count = cursor_.ReadSize(kMaxRegisters);
        cursor_.Expect(">");
      }
      scopes_.back()[name] =
          loading_.symbols.NewRegisters(count, are_predicates);
      CheckLimits();
    } while (cursor_.Accept(","));
    cursor_.Expect(";");
  }

  void ReadInstruction() {
    Op op;
    lacks_.clear();
    if (cursor_.Accept("@")) {
      op.skips_if = cursor_.Accept("!");
      op.guard = Find(cursor_.Next()).reg;
      if (!lacks_.empty()) cursor_.Fail("there is no predicate ", lacks_);
    }
    const absl::string_view opcode = cursor_.Next();
    op.line = cursor_.line();
    if (opcode == "call" || opcode == "call.uni") return ReadCall(op);
    if (opcode == "ret" || opcode == "ret.uni") {
      cursor_.Expect(";");
      jumps_.push_back({kEnd, ops_.size(), 0});
      return AddBranch(op);
    }
    SetOpcode(opcode, op);
    if (op.form == nullptr) {
      cursor_.SkipPast(";");
    } else {
      ReadOperands(op);
    }
    if (op.form != nullptr && !IsExact(op)) loading_.kernel.is_exact = false;
    ops_.push_back(std::move(op));
  }

  // Without a rounding mode, ptxas may fuse a multiplication with an addition.
  static bool IsExact(const Op& op) {
    return op.form->is_exact &&
           !(absl::StartsWith(op.opcode, "mul.") && op.type().is_float() &&
             !op.Has(Flag::kRounds));
  }

  void SetOpcode(absl::string_view opcode, Op& op) {
    const auto [known, is_new] = loading_.mnemonics.try_emplace(opcode);
    if (is_new) known->second = ReadMnemonic(opcode);
    static_cast<Mnemonic&>(op) = known->second;
    op.opcode = std::string(opcode);
  }

  // The branch has the guard of `op`, and its label is yet to be set.
  void AddBranch(Op op) {
    SetOpcode("bra", op);
    op.operands.emplace_back();
    ops_.push_back(std::move(op));
  }

  void ReadOperands(Op& op) {
    absl::string_view letters = op.form->operands;
    bool suits = true;
    bool may_end = false;
    while (true) {
      may_end |= absl::ConsumePrefix(&letters, "/") || letters.empty();
      if (cursor_.Accept(";") || cursor_.at_end()) break;
      if (!op.operands.empty()) cursor_.Expect(",");
      if (letters.empty()) {
        suits = false;
        cursor_.SkipPast(";");
        break;
      }
      suits &= ReadOperand(letters[0], op);
      letters.remove_prefix(1);
    }
    if (suits && may_end && lacks_.empty()) return;
    op.form = nullptr;
    absl::StrAppend(&op.opcode, " with ",
                    lacks_.empty() ? "these operands" : lacks_);
  }

  bool ReadOperand(char letter, Op& op) {
    if (letter == 'l' || letter == 'L') {
      const absl::string_view name = cursor_.Next();
      for (const absl::string_view label :
           letter == 'l' ? std::vector{name} : branch_targets_[name]) {
        jumps_.push_back({label, ops_.size(), op.operands.size()});
        op.operands.emplace_back();
      }
      loading_.tokens += std::ssize(op.operands);
      return true;
    }
    const bool is_written = letter == 'd' || letter == 'D';
    Operand operand = {.registers = {}};
    if (cursor_.Accept("[")) {
      ReadAddress(op, operand);
    } else if (cursor_.Peek() == "{") {
      ReadVector(op, is_written, operand);
    } else {
      operand.is_negated = cursor_.Accept("!");
      do {
        ReadValue(op, is_written, operand);
      } while (cursor_.Accept("|"));
    }
    op.operands.push_back(std::move(operand));
    return Suits(letter, op.operands.back());
  }

  void ReadAddress(const Op& op, Operand& operand) {
    operand.is_address = true;
    ReadValue(op, /*is_written=*/false, operand);
    if (cursor_.Accept("+") || cursor_.Peek() == "-")
      operand.offset = static_cast<int64_t>(cursor_.ReadNumber().bits);
    if (cursor_.Accept(",")) ReadVector(op, /*is_written=*/false, operand);
    cursor_.Expect("]");
  }

  void ReadVector(const Op& op, bool is_written, Operand& operand) {
    operand.is_vector = true;
    cursor_.Expect("{");
    do {
      ReadValue(op, is_written, operand);
    } while (cursor_.Accept(","));
    cursor_.Expect("}");
  }

  void ReadValue(const Op& op, bool is_written, Operand& operand) {
    Symbol symbol;
    if (cursor_.AtNumber()) {
      const Number number = cursor_.ReadNumber();
      symbol.reg = loading_.symbols.Constant(number.bits);
      // PTX would convert it.
      if (number.float_bits != 0 && op.types.size() == 1 &&
          op.type().is_float() && op.type().bits != number.float_bits)
        lacks_ = "a constant of another type";
    } else {
      symbol = Find(cursor_.Next());
    }
    if (is_written && !symbol.is_writable && lacks_.empty())
      cursor_.Fail(op.opcode, " writes to what is no register");
    operand.registers.push_back(symbol.reg);
    operand.is_predicate = symbol.is_predicate;
  }

  Symbol Find(absl::string_view name) {
    const std::optional<Symbol> symbol = loading_.symbols.Find(scopes_, name);
    if (!symbol.has_value()) lacks_ = std::string(name);
    return symbol.value_or(Symbol());
  }

  std::vector<Symbol> ReadArguments() {
    std::vector<Symbol> arguments;
    cursor_.Expect("(");
    while (!cursor_.at_end() && !cursor_.Accept(")")) {
      arguments.push_back(Find(cursor_.Next()));
      cursor_.Accept(",");
    }
    return arguments;
  }

  // The callee is inlined, and its parameters name the caller's variables.
  void ReadCall(Op op) {
    std::vector<Symbol> results;
    std::vector<Symbol> arguments;
    if (cursor_.Peek() == "(") {
      results = ReadArguments();
      cursor_.Expect(",");
    }
    const absl::string_view name = cursor_.Next();
    if (cursor_.Accept(",")) arguments = ReadArguments();
    cursor_.SkipPast(";");
    const Function* callee = loading_.module.FindFunction(name);
    if (callee == nullptr || !lacks_.empty() ||
        callee->results.size() != results.size() ||
        callee->parameters.size() != arguments.size()) {
      op.opcode = absl::StrCat("call of ", name);
      ops_.push_back(std::move(op));
      return;
    }
    Symbols::Scope parameters;
    for (size_t i = 0; i < results.size(); ++i)
      parameters[callee->results[i].variable.name] = results[i];
    for (size_t i = 0; i < arguments.size(); ++i)
      parameters[callee->parameters[i].variable.name] = arguments[i];
    // The lanes for which the guard is false jump over it.
    const size_t skip = ops_.size();
    op.skips_if = !op.skips_if;
    AddBranch(op);
    cursor_.Fail(
        BodyReader(loading_, *callee, std::move(parameters), depth_ + 1)
            .Read());
    ops_[skip].operands[0].offset = std::ssize(ops_);
  }

  Loading& loading_;
  std::vector<Op>& ops_;
  Cursor cursor_;
  int depth_;
  std::vector<Symbols::Scope> scopes_;
  // Of the innermost block.
  std::vector<Jump> jumps_;
  absl::flat_hash_map<absl::string_view, std::vector<absl::string_view>>
      branch_targets_;
  // What the current instruction has that the interpreter lacks, if anything.
  std::string lacks_;
};

}  // namespace

absl::StatusOr<Kernel> LoadKernel(const Module& module,
                                  absl::string_view name) {
  const Function* function = module.FindFunction(name);
  HLO_REQUIRE(function != nullptr && function->is_kernel,
              "the PTX has no kernel ", name);
  Kernel kernel = {.name = std::string(name),
                   .required_threads = function->required_threads,
                   .cluster_blocks = function->cluster_blocks};
  Loading loading = {module, kernel};
  Symbols::Scope parameters;
  for (const Declaration& parameter : function->parameters) {
    parameters[parameter.variable.name] =
        loading.symbols.PlaceKernelParameter(parameter);
  }
  HLO_RETURN_IF_ERROR(
      BodyReader(loading, *function, std::move(parameters), 0).Read());
  static_cast<Mnemonic&>(kernel.ops.emplace_back()) = ReadMnemonic("exit");
  return kernel;
}

}  // namespace hlofuzz::ptx
