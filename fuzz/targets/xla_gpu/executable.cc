#include "fuzz/targets/xla_gpu/executable.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/files.h"
#include "base/status.h"
#include "gpu_exec/ptx/loader.h"
#include "ir/check/verifier.h"
#include "ir/text/parser.h"

namespace hlofuzz::xla_gpu {
namespace {

absl::Status CannotRead(const absl::Status& error) {
  return error.ok() ? error
                    : Unimplemented("hlofuzz cannot read XLA's executable: ",
                                    error.message());
}

void Collect(const std::vector<Thunk>& thunks, Thunk::Kind kind,
             std::vector<const Thunk*>& found) {
  for (const Thunk& thunk : thunks) {
    if (thunk.kind == kind) found.push_back(&thunk);
    for (const std::vector<Thunk>& block : thunk.blocks)
      Collect(block, kind, found);
  }
}

}  // namespace

absl::StatusOr<Executable> Executable::Read(
    const std::filesystem::path& folder) {
  Executable read;
  const auto read_parts = [&]() -> absl::Status {
    HLO_ASSIGN_OR_RETURN(const std::string json,
                         ReadFile(folder / "plan.json"));
    HLO_ASSIGN_OR_RETURN(read.plan_, Plan::Parse(json));
    HLO_ASSIGN_OR_RETURN(read.text_, ReadFile(folder / "optimized.hlo"));
    HLO_ASSIGN_OR_RETURN(read.module_,
                         ParseModule(read.text_, "the optimized module"));
    for (const std::filesystem::path& file : std::set<std::filesystem::path>(
             std::filesystem::directory_iterator(folder), {})) {
      if (file.extension() != ".ptx") continue;
      HLO_ASSIGN_OR_RETURN(std::string text, ReadFile(file));
      HLO_ASSIGN_OR_RETURN(read.ptx_.emplace_back(),
                           ptx::Module::Parse(std::move(text)));
    }
    return absl::OkStatus();
  };
  HLO_RETURN_IF_ERROR(CannotRead(read_parts()));
  for (const Computation* computation : read.module_->computations()) {
    for (const Instruction* op : computation->instructions()) {
      // XLA's own emitter has compiled it, where a GPU would have cuDNN.
      if (!op->attributes().OpaqueText("convolution_kind").empty())
        return Unimplemented(
            "the emulation of XLA's runtime lacks cuDNN fusions");
      read.instructions_[op->name()] = op;
      if (op->Is(Opcode::kConstant))
        read.constants_["buffer_for_" +
                        absl::StrReplaceAll(op->name(),
                                            {{".", "_"}, {"-", "_"}})] = op;
    }
  }
  // XLA's short form of an async op leaves out the name of the op that it
  // wraps.
  for (const Thunk* start : read.ThunksOf(Thunk::Kind::kStart)) {
    const Instruction* op = read.Find(start->name);
    if (op == nullptr || !op->Is(Opcode::kAsyncStart)) continue;
    for (const Thunk& inner : start->blocks[0])
      read.instructions_.try_emplace(inner.name, op->callee()->root());
  }
  return read;
}

std::vector<const Thunk*> Executable::ThunksOf(Thunk::Kind kind) const {
  std::vector<const Thunk*> found;
  Collect(plan_.thunks, kind, found);
  return found;
}

bool Executable::CallsLibraries() const {
  using enum Thunk::Kind;
  return std::ranges::any_of(
      std::array{kLibrary, kAllReduce, kReduceScatter, kAllGather, kAllToAll,
                 kPermute, kBroadcast},
      [&](Thunk::Kind kind) { return !ThunksOf(kind).empty(); });
}

const Instruction* Executable::Find(const std::string& name) const {
  const auto found = instructions_.find(name);
  return found == instructions_.end() ? nullptr : found->second;
}

absl::StatusOr<const Instruction*> Executable::FindValid(
    const std::string& name) const {
  if (!validity_.has_value()) validity_ = CannotRead(Verify(*module_));
  HLO_RETURN_IF_ERROR(*validity_);
  if (const Instruction* op = Find(name)) return op;
  return CannotRead(InvalidArgument("there is no instruction %", name));
}

absl::StatusOr<const Instruction*> Executable::FindConstant(
    const std::string& symbol) const {
  const auto found = constants_.find(symbol);
  if (found == constants_.end() || IsElidedConstant(*found->second))
    return CannotRead(InvalidArgument("there is no constant for %", symbol));
  return found->second;
}

absl::StatusOr<const ptx::Kernel*> Executable::KernelNamed(
    const std::string& name) const {
  if (kernels_.contains(name)) return &kernels_.at(name);
  for (const auto& file : ptx_) {
    if (std::ranges::count(file->kernel_names(), name) == 0) continue;
    absl::StatusOr<ptx::Kernel> kernel = ptx::LoadKernel(*file, name);
    HLO_RETURN_IF_ERROR(CannotRead(kernel.status()));
    return &(kernels_[name] = *std::move(kernel));
  }
  return CannotRead(InvalidArgument("there is no PTX for the kernel %", name));
}

std::string Executable::Ptx(const std::string& kernel) const {
  std::string text;
  for (const auto& file : ptx_) {
    const std::vector<std::string>& names = file->kernel_names();
    if (kernel.empty() ? !names.empty() : std::ranges::count(names, kernel) > 0)
      text += file->text();
  }
  return text;
}

}  // namespace hlofuzz::xla_gpu
