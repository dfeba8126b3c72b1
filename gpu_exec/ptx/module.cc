#include "gpu_exec/ptx/module.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace hlofuzz::ptx {
namespace {

constexpr int64_t kMaxVariableBytes = int64_t{1} << 28;
constexpr int64_t kMaxAlignment = int64_t{1} << 16;

// Gives the declared type, if there is one.
const Type* ReadDirectives(Cursor& cursor, Declaration& declared) {
  const Type* type = nullptr;
  // What follows .ptr describes the memory that a parameter points to.
  bool is_pointer = false;
  while (absl::StartsWith(cursor.Peek(), ".")) {
    for (const absl::string_view word : absl::StrSplit(cursor.Next(), '.')) {
      is_pointer |= word == "ptr";
      const int64_t alignment =
          word == "align" ? cursor.ReadSize(kMaxAlignment) : 1;
      if (is_pointer) continue;
      declared.alignment = std::max(declared.alignment, alignment);
      declared.is_external |= word == "extern";
      if (word == "global" || word == "const") declared.space = Space::kGlobal;
      if (word == "shared") declared.space = Space::kShared;
      if (word == "local") declared.space = Space::kLocal;
      if (word == "param") declared.space = Space::kParameter;
      if (word == "v2" || word == "v4") cursor.Fail("a variable is a vector");
      if (const Type* named = Type::Named(word)) type = named;
    }
  }
  return type;
}

std::string ReadInitializer(Cursor& cursor, const Type& type) {
  std::string bytes;
  const bool is_list = cursor.Accept("{");
  do {
    const uint64_t bits = cursor.ReadNumber().bits;
    bytes.append(reinterpret_cast<const char*>(&bits), type.bytes());
  } while (is_list && cursor.Accept(","));
  if (is_list) cursor.Expect("}");
  return bytes;
}

std::vector<Declaration> ReadParameters(Cursor& cursor) {
  std::vector<Declaration> parameters;
  if (!cursor.Accept("(") || cursor.Accept(")")) return parameters;
  do {
    parameters.push_back(Declaration::Read(cursor));
  } while (cursor.Accept(","));
  cursor.Expect(")");
  return parameters;
}

bool IsLinkage(absl::string_view word) {
  return word == ".visible" || word == ".weak" || word == ".extern";
}

// Reads the sizes of a block or a cluster, such as `128, 1, 1`.
std::vector<int64_t> ReadSizes(Cursor& cursor) {
  constexpr int64_t kMaxSize = 1024;
  std::vector<int64_t> sizes;
  do {
    sizes.push_back(cursor.ReadSize(kMaxSize));
  } while (cursor.Accept(","));
  return sizes;
}

}  // namespace

Declaration Declaration::Read(Cursor& cursor) {
  Declaration declared;
  const Type* type = ReadDirectives(cursor, declared);
  Variable& variable = declared.variable;
  variable.name = std::string(cursor.Next());
  if (type == nullptr || type->bytes() == 0 ||
      declared.space == Space::kGeneric) {
    cursor.Fail("expected a variable in memory, and found ", variable.name);
    return declared;
  }
  variable.size = type->bytes();
  declared.alignment = std::max(declared.alignment, variable.size);
  while (cursor.Accept("[")) {
    variable.size *= cursor.Peek() == "]"
                         ? 0
                         : cursor.ReadSize(kMaxVariableBytes /
                                           std::max<int64_t>(variable.size, 1));
    cursor.Expect("]");
  }
  if (cursor.Accept("="))
    variable.initial_bytes = ReadInitializer(cursor, *type);
  variable.size = std::max(variable.size, std::ssize(variable.initial_bytes));
  return declared;
}

absl::StatusOr<std::unique_ptr<const Module>> Module::Parse(std::string text) {
  std::unique_ptr<Module> module(new Module(std::move(text)));
  Cursor cursor(module->tokens_);
  while (!cursor.at_end()) module->ReadItem(cursor);
  HLO_RETURN_IF_ERROR(cursor.status());
  return module;
}

void Module::ReadItem(Cursor& cursor) {
  const absl::string_view kind = cursor.Peek(IsLinkage(cursor.Peek()) ? 1 : 0);
  if (kind == ".entry" || kind == ".func") return ReadFunction(cursor);
  if (cursor.Accept(".version") || cursor.Accept(".target") ||
      cursor.Accept(".file")) {
    cursor.SkipRestOfLine();
  } else if (cursor.Accept(".address_size")) {
    cursor.Expect("64");
  } else if (cursor.Accept(".pragma")) {
    cursor.SkipPast(";");
  } else if (cursor.Accept(".section")) {
    cursor.Next();
    cursor.Enclosed("{", "}");
  } else {
    const Declaration declared = Declaration::Read(cursor);
    cursor.Expect(";");
    variables_[declared.variable.name] = declared;
  }
}

void Module::ReadFunction(Cursor& cursor) {
  if (IsLinkage(cursor.Peek())) cursor.Next();
  Function function = {.is_kernel = cursor.Next() == ".entry"};
  function.results = ReadParameters(cursor);
  const std::string name(cursor.Next());
  function.parameters = ReadParameters(cursor);
  // The other directives here only tune the kernel.
  while (cursor.status().ok() && cursor.Peek() != "{") {
    if (cursor.Accept(";")) return;
    const absl::string_view directive = cursor.Next();
    if (directive == ".reqntid") function.required_threads = ReadSizes(cursor);
    if (directive == ".reqnctapercluster")
      function.cluster_blocks = ReadSizes(cursor);
  }
  function.body = cursor.Enclosed("{", "}");
  if (function.is_kernel) kernel_names_.push_back(name);
  if (!functions_.try_emplace(name, std::move(function)).second)
    cursor.Fail(name, " is defined twice");
}

const Function* Module::FindFunction(absl::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : &found->second;
}

const Declaration* Module::FindVariable(absl::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : &found->second;
}

}  // namespace hlofuzz::ptx
