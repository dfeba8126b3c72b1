#include "fuzz/report/pictures.h"

#include <system_error>

#include "base/files.h"
#include "base/status.h"
#include "base/subprocess.h"
#include "fuzz/case/files.h"
#include "fuzz/report/dot.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kTimeout(60);
// Graphviz takes minutes on more, and nobody could read the picture.
constexpr int64_t kMaxInstructionsToDraw = 300;

// XLA's dumps have metadata on each line, which would hide the change.
absl::Status CopyPlainly(const fs::path& from, const fs::path& to) {
  HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(from));
  const absl::StatusOr<std::unique_ptr<Module>> module =
      ParseModule(text, from.string());
  if (!module.ok()) return WriteFile(to, text);
  (*module)->mutable_header() = {.name = "module"};
  for (const Computation* computation : (*module)->computations()) {
    for (Instruction* op : computation->instructions())
      op->mutable_attributes().set_metadata("");
  }
  return WriteFile(to, PrintModule(**module));
}

}  // namespace

absl::StatusOr<std::string> DrawGraph(const Finding& finding,
                                      const fs::path& scratch) {
  HLO_ASSIGN_OR_RETURN(const auto module, ReadModule(finding.smallest_file()));
  HLO_REQUIRE(module->instruction_count() <= kMaxInstructionsToDraw,
              "it has over ", kMaxInstructionsToDraw, " instructions");
  HLO_RETURN_IF_ERROR(WriteFile(scratch / "graph.dot",
                                ModuleToDot(*module, finding.first_wrong)));
  absl::StatusOr<std::string> svg = RunToEnd({"dot", "-Tsvg"}, scratch / "log",
                                             kTimeout, scratch / "graph.dot");
  HLO_RETURN_IF_ERROR(
      WithContext(svg.status(), "it needs dot, from the package graphviz"));
  return svg;
}

absl::StatusOr<std::string> DiffBlamedStage(const Finding& finding,
                                            const fs::path& scratch) {
  std::error_code error;
  if (!fs::exists(finding.path / "after.hlo", error)) return "";
  for (const char* name : {"before.hlo", "after.hlo"})
    HLO_RETURN_IF_ERROR(CopyPlainly(finding.path / name, scratch / name));
  // Status 1 only says that they differ.
  return RunToEnd(
      {"/bin/sh", "-c",
       R"(diff -a -U 20 --label before --label after "$1" "$2" || [ $? = 1 ])",
       "sh", scratch / "before.hlo", scratch / "after.hlo"},
      scratch / "log", kTimeout);
}

}  // namespace hlofuzz
