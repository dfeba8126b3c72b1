#include "fuzz/targets/xla/jaxlib.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status.h"
#include "fuzz/case/npy.h"
#include "fuzz/case/xla_options.h"
#include "fuzz/targets/xla/lowering.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr char kWorkerSource[] =
#include "worker.py.inc"
    ;

constexpr std::chrono::minutes kTimeToStart(2);

// A full disk is no fault of XLA's.
absl::Status NotXlasFault(const absl::Status& status) {
  return status.ok() ? status : ResourceExhausted(status.message());
}

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::error_code no_folder;
  std::vector<fs::path> files(fs::directory_iterator(folder, no_folder), {});
  std::ranges::sort(files);
  return files;
}

}  // namespace

absl::Status Jaxlib::Start() {
  if (python_ != nullptr) return absl::OkStatus();
  HLO_RETURN_IF_ERROR(scratch_.Make());
  HLO_RETURN_IF_ERROR(WriteFile(scratch_.path() / "worker.py", kWorkerSource));
  HLO_ASSIGN_OR_RETURN(
      python_,
      Subprocess::Start({options_.python, scratch_.path() / "worker.py",
                         options_.platform, options_.xla_flags},
                        scratch_.path() / "log"));
  const absl::Status started = AwaitAnswer(kTimeToStart);
  if (started.ok()) return absl::OkStatus();
  python_ = nullptr;
  return InvalidArgument("cannot start XLA with ", options_.python,
                         " (see --python): ", started.message());
}

absl::Status Jaxlib::Load(const Module& module,
                          absl::Span<const Literal> inputs) {
  HLO_RETURN_IF_ERROR(NotXlasFault(Start()));
  HLO_ASSIGN_OR_RETURN(const auto lowered,
                       LowerForJaxlib(module, options_.platform != "cpu"));
  text_ = PrintModule(*lowered);
  results_ = module.entry()->root()->shape().Leaves();
  case_flags_ = AsXlaFlags(XlaOptionsOf(module));
  input_types_.clear();
  int count = 0;
  for (const Value& array :
       Value::Tuple({inputs.begin(), inputs.end()}).Leaves()) {
    absl::StrAppend(&input_types_, NameOf(array.type()), " ");
    HLO_RETURN_IF_ERROR(NotXlasFault(
        WriteFile(scratch_.path() / absl::StrCat("in", count++, ".npy"),
                  ToNpy(Literal(array)))));
  }
  return NotXlasFault(WriteFile(scratch_.path() / "module.hlo", text_));
}

absl::StatusOr<Literal> Jaxlib::Execute(const Request& request) {
  HLO_RETURN_IF_ERROR(Ask("execute", request));
  std::vector<Value> arrays;
  for (const Shape& shape : results_) {
    HLO_ASSIGN_OR_RETURN(const std::string bytes,
                         ReadFile(scratch_.path() / "answer" /
                                  absl::StrCat("out", arrays.size(), ".npy")));
    const absl::StatusOr<Literal> array = ParseNpy(bytes, shape);
    HLO_RETURN_IF_ERROR(
        WithContext(array.status(), absl::StrCat("output ", arrays.size())));
    arrays.push_back(*array);
  }
  return Literal(Value::Tuple(std::move(arrays)));
}

absl::StatusOr<std::string> Jaxlib::Optimize(const Request& request) {
  HLO_RETURN_IF_ERROR(Ask("optimize", request));
  return ReadFile(scratch_.path() / "answer" / "optimized.hlo");
}

absl::Status Jaxlib::Ask(absl::string_view action, const Request& request) {
  HLO_RETURN_IF_ERROR(NotXlasFault(Start()));
  std::error_code ignored;
  fs::remove_all(scratch_.path() / "answer", ignored);
  python_->Send(absl::StrCat(action, "\t", request.dumped_passes, "\t",
                             request.disabled_pass, "\t", input_types_, "\t",
                             case_flags_));
  return AwaitAnswer(options_.timeout);
}

absl::Status Jaxlib::AwaitAnswer(std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (true) {
    const absl::StatusOr<std::string> line = python_->ReadLine(deadline);
    if (!line.ok()) {
      python_ = nullptr;
      return line.status();
    }
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(*line, absl::MaxSplits(' ', 1));
    const std::string& word = parts.first;
    const std::string text = absl::StrReplaceAll(parts.second, {{"\t", "\n"}});
    if (word == "ok") return absl::OkStatus();
    if (word == "unsupported")
      return Unimplemented(version_, " lacks something: ", text);
    if (word == "error") return Internal(text);
    if (int signal = 0; word == "died" && absl::SimpleAtoi(text, &signal)) {
      absl::Status death = python_->DeathBy(signal);
      python_->Send("resume");
      return death;
    }
    (word == "version" ? version_ : phase_) = text;
  }
}

// The names are as module_0001.m.0007.PIPELINE.after_PASS.before_NEXT.txt.
std::vector<Dump> Jaxlib::dumps() const {
  std::vector<Dump> dumps;
  for (const fs::path& file : FilesIn(scratch_.path() / "answer")) {
    const std::string stem = file.stem();
    if (file.extension() != ".txt" || !absl::StrContains(stem, ".lowered."))
      continue;
    if (stem.ends_with(".before_optimizations"))
      dumps.insert(dumps.begin(), {file, "import", ""});
    const std::vector<std::string> parts = absl::StrSplit(
        absl::StrReplaceAll(stem, {{".after_", "/"}, {".before_", "/"}}), '/');
    if (parts.size() != 3) continue;
    dumps.push_back({file, parts[1] == "pipeline-start" ? "" : parts[1],
                     parts[2] == "pipeline-end" ? "" : parts[2]});
  }
  return dumps;
}

bool Jaxlib::finished_passes() const {
  return std::ranges::any_of(
      FilesIn(scratch_.path() / "answer"), [](const fs::path& file) {
        return absl::StrContains(file.filename().string(),
                                 "after_optimizations");
      });
}

}  // namespace hlofuzz
