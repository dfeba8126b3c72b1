#ifndef HLOFUZZ_GPU_EXEC_PTX_MODULE_H_
#define HLOFUZZ_GPU_EXEC_PTX_MODULE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gpu_exec/ptx/kernel.h"
#include "gpu_exec/ptx/tokens.h"

namespace hlofuzz::ptx {

// A variable or a parameter, as in `.shared .align 4 .b8 tile[128]`.
struct Declaration {
  // The cursor must be on the first directive, and is left after any
  // initializer.
  static Declaration Read(Cursor& cursor);

  Variable variable;
  Space space = Space::kGeneric;
  int64_t alignment = 1;
  bool is_external = false;
};

struct Function {
  bool is_kernel = false;
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  std::vector<int64_t> required_threads;
  std::vector<int64_t> cluster_blocks;
  absl::Span<const Token> body;
};

// One file of PTX. The bodies of its functions are read when a kernel that
// needs them is loaded (loader.h).
class Module {
 public:
  // Fails with InvalidArgument, whose message names the line.
  static absl::StatusOr<std::unique_ptr<const Module>> Parse(std::string text);

  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const std::string& text() const { return text_; }
  const std::vector<std::string>& kernel_names() const { return kernel_names_; }
  // These are null for a name that the module does not define.
  const Function* FindFunction(absl::string_view name) const;
  const Declaration* FindVariable(absl::string_view name) const;

 private:
  explicit Module(std::string text)
      : text_(std::move(text)), tokens_(Tokenize(text_)) {}

  void ReadItem(Cursor& cursor);
  void ReadFunction(Cursor& cursor);

  std::string text_;
  std::vector<Token> tokens_;
  std::vector<std::string> kernel_names_;
  absl::flat_hash_map<std::string, Function> functions_;
  absl::flat_hash_map<std::string, Declaration> variables_;
};

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_MODULE_H_
