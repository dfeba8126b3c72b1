#include "fuzz/corpus/pieces.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "fuzz/case/files.h"
#include "fuzz/editing/draft.h"
#include "fuzz/generator/profile.h"
#include "fuzz/reducer/dim_classes.h"
#include "fuzz/reducer/refit.h"
#include "ir/check/verifier.h"
#include "ir/graph/cloner.h"
#include "ir/graph/collectives.h"
#include "reference_interp/core/runnable.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

// So that one large model does not crowd out the rest of a corpus.
constexpr size_t kMaxPiecesOfAModule = 64;
constexpr int64_t kMaxCalledInstructions = 300;
constexpr int64_t kTooCostly = kMaxCalledInstructions + 1;

bool HoldsValues(const Instruction* value) {
  return std::ranges::all_of(value->shape().Leaves(), [](const Shape& leaf) {
    return HasValues(leaf.type()) && !leaf.is_dynamic();
  });
}

// The instructions that come with it, each call counted anew.
int64_t CostOf(const Instruction& op) {
  if (op.Is(Opcode::kCustomCall) || IsCollective(op) || op.shape().is_dynamic())
    return kTooCostly;
  int64_t cost = 1;
  for (const auto [role, callee] : op.callees()) {
    if (callee->instruction_count() >= kTooCostly) return kTooCostly;
    for (const Instruction* inner : callee->instructions()) {
      cost += CostOf(*inner);
      if (cost >= kTooCostly) return kTooCostly;
    }
  }
  return cost;
}

bool CanTake(const Instruction& op) {
  return !op.Is(Opcode::kParameter) && HoldsValues(&op) &&
         std::ranges::all_of(op.operands(), HoldsValues) &&
         CostOf(op) < kTooCostly && CheckRunnable(op).ok();
}

// Without tiles and memory spaces.
Shape Plain(const Shape& shape) {
  return MapArrays(shape, [](const Shape& array) {
    return Shape::Array(array.type(), array.dims())
        .WithLayout(array.minor_to_major());
  });
}

// Promises such as a known trip count would not survive a mutation.
void Strip(InstructionSpec& spec) {
  spec.shape = Plain(spec.shape);
  spec.attributes.set_metadata("");
  while (!spec.attributes.opaque().empty())
    spec.attributes.RemoveOpaque(
        std::string(spec.attributes.opaque().back().name));
  if (spec.opcode == Opcode::kFusion)
    spec.attributes.Set(attr::kFusionKind, FusionKind::kLoop);
}

std::unique_ptr<Module> ModuleOf(InstructionSpan run) {
  auto module = std::make_unique<Module>("piece");
  Computation& entry = *module->AddComputation("main");
  absl::flat_hash_map<const Instruction*, Instruction*> counterparts;
  for (const Instruction* original : run) {
    // Else a whole loop state would come along.
    if (original->Is(Opcode::kGetTupleElement) &&
        !counterparts.contains(original->operand(0)))
      continue;
    InstructionSpec spec = original->spec();
    Strip(spec);
    for (Instruction*& operand : spec.operands) {
      Instruction*& counterpart = counterparts[operand];
      if (counterpart == nullptr)
        counterpart = entry.AddParameter(Plain(operand->shape()));
      operand = counterpart;
    }
    for (auto& [role, callee] : spec.callees)
      callee = CloneInto(*module, *callee, Strip);
    counterparts[original] = entry.Add(std::move(spec));
  }
  InstructionList results;
  std::ranges::copy_if(
      entry.instructions(), std::back_inserter(results),
      [](const Instruction* op) { return op->uses().empty(); });
  entry.set_root(results.size() == 1 ? results[0] : AddTuple(entry, results));
  module->set_entry(&entry);
  return module;
}

bool IsSmall(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      for (const Shape& array : op->shape().Leaves()) {
        // An empty array's other dimensions reach its neighbours.
        double elements = 1;
        for (const int64_t size : array.dims())
          elements *= static_cast<double>(std::max<int64_t>(size, 1));
        if (elements > kMaxPieceElements) return false;
      }
    }
  }
  return true;
}

// Null if its sizes are too closely tied to shrink.
std::unique_ptr<Module> Shrunk(std::unique_ptr<Module> module) {
  if (!Verify(*module).ok()) return nullptr;
  if (IsSmall(*module)) return module;
  const Candidate whole = {{std::move(module), {}}, {}};
  for (const int64_t most : {8, 4, 2, 1}) {
    Draft draft(whole, Trace());
    const DimClasses classes(draft.module());
    Dims sizes = classes.sizes();
    for (int64_t& size : sizes) size = std::min(size, most);
    Refit(draft, classes, sizes, Keep::kStart);
    std::optional<Candidate> small = std::move(draft).Finish();
    if (small.has_value() && IsSmall(*small->test_case.module))
      return std::move(small->test_case.module);
  }
  return nullptr;
}

std::vector<InstructionList> RunsOf(const Module& module, int64_t size) {
  std::vector<Computation*> callers_first = module.PostOrder();
  std::ranges::reverse(callers_first);
  std::ranges::stable_partition(callers_first, &Computation::is_entry);
  std::vector<InstructionList> runs;
  for (const Computation* computation : callers_first) {
    runs.emplace_back();
    int64_t cost = 0;
    for (Instruction* op : computation->PostOrder()) {
      if (!CanTake(*op)) continue;
      if (cost >= size) runs.emplace_back();
      cost = (cost >= size ? 0 : cost) + CostOf(*op);
      runs.back().push_back(op);
    }
  }
  // The likes of a reducer say little by themselves.
  std::erase_if(runs, [](const InstructionList& run) {
    return std::ranges::count_if(run, [](const Instruction* op) {
             return !IsPlumbing(*op);
           }) < (!run.empty() && run[0]->parent()->is_entry() ? 1 : 3);
  });
  return runs;
}

}  // namespace

Pieces CutIntoPieces(const Module& module, int64_t size) {
  const std::vector<InstructionList> runs = RunsOf(module, size);
  Pieces pieces;
  for (size_t i = 0; i < runs.size();
       i += 1 + runs.size() / kMaxPiecesOfAModule) {
    if (std::unique_ptr<Module> piece = Shrunk(ModuleOf(runs[i])))
      pieces.push_back(std::move(piece));
  }
  return pieces;
}

absl::StatusOr<Pieces> ReadPieces(const fs::path& folder, int64_t size,
                                  std::vector<std::string>& notices) {
  return ReadPiecesWith(
      [](const std::string& file) { return ReadModule(file); }, folder, size,
      notices);
}

absl::StatusOr<Pieces> ReadPiecesWith(
    absl::FunctionRef<
        absl::StatusOr<std::unique_ptr<Module>>(const std::string& file)>
        read,
    const fs::path& folder, int64_t size, std::vector<std::string>& notices) {
  const std::set<fs::path> extensions = {".hlo", ".txt", ".mlir", ".mlirbc",
                                         ".pb"};
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (extensions.contains(entry->path().extension()))
      files.insert(entry->path());
  }
  HLO_REQUIRE(!error, "cannot read the folder ", folder.string(), ": ",
              error.message());
  Pieces pieces;
  for (const fs::path& file : files) {
    const absl::StatusOr<std::unique_ptr<Module>> module = read(file);
    const absl::Status valid =
        module.ok() ? WithContext(Verify(**module), file.string())
                    : module.status();
    if (valid.ok()) {
      std::ranges::move(CutIntoPieces(**module, size),
                        std::back_inserter(pieces));
    } else {
      notices.emplace_back(valid.message());
    }
  }
  HLO_REQUIRE(!pieces.empty(), folder.string(),
              " has no .hlo or .txt file, nor one in another form, with an op "
              "that can run at a small size");
  return pieces;
}

}  // namespace hlofuzz
