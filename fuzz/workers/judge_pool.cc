#include "fuzz/workers/judge_pool.h"

#include <utility>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/subprocess.h"
#include "fuzz/case/files.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

Verdict JudgeHere(const Task& task, Target& target, const Setup& setup,
                  const Worker::Link& link) {
  return Judge(task.test_case, task.pipeline, target,
               {setup.budget, setup.tolerance, task.suspect, task.exhibits,
                std::bind_front(&Worker::Link::Enter, &link), setup.strict});
}

absl::StatusOr<Verdict> InFreshWorker(
    const Setup& setup,
    absl::FunctionRef<Verdict(Target&, const Worker::Link&)> work) {
  HLO_RETURN_IF_ERROR(MakeTarget(setup.target).status());
  HLO_ASSIGN_OR_RETURN(
      const std::unique_ptr<Worker> worker,
      Worker::Start(setup.limits(), [&](const Worker::Link& link) {
        link.Send(work(*MakeTarget(setup.target).value(), link));
      }));
  while (worker->verdicts().empty()) Worker::Poll({worker.get()});
  return std::move(worker->verdicts().front());
}

// The first line of a verdict's detail is the command's status.
Verdict AskCommand(const Setup& setup, const fs::path& file) {
  const absl::Status status =
      RunToEnd({"/bin/sh", "-c",
                absl::StrCat("exec >&2\n", setup.command->line, " \"$1\""),
                "sh", file},
               fs::path(file).replace_extension(".log"), setup.target.timeout)
          .status();
  const std::string detail =
      status.ok() ? "exit status 0" : std::string(status.message());
  // A shell gives these two for a command that it cannot run.
  if (absl::IsDeadlineExceeded(status) || Declines(status) ||
      detail.starts_with("exit status 126") ||
      detail.starts_with("exit status 127")) {
    return {.outcome = Verdict::Outcome::kUnjudged, .detail = detail};
  }
  if (status.ok() != setup.command->succeeds_on_bug) return {.detail = detail};
  return {.outcome = Verdict::Outcome::kFinding,
          .kind = std::string(kind::kCommand),
          .blame = "the command",
          .detail = detail};
}

}  // namespace

absl::StatusOr<Verdict> JudgeIsolated(const Task& task, const Setup& setup) {
  return InFreshWorker(setup, [&](Target& target, const Worker::Link& link) {
    return JudgeHere(task, target, setup, link);
  });
}

absl::StatusOr<std::string> ProbeIsolated(const Setup& setup) {
  HLO_ASSIGN_OR_RETURN(
      const Verdict verdict,
      InFreshWorker(setup, [](Target& target, const Worker::Link&) {
        return Verdict{.detail = std::string(target.Probe().message()),
                       .version = target.version()};
      }));
  HLO_REQUIRE(verdict.detail.empty(), verdict.detail);
  return verdict.version;
}

fs::path JudgePool::FileOf(size_t slot) const {
  return scratch_.path() / absl::StrCat("candidate", slot, ".hlo");
}

// A request is the passes, and then a tab and the suspect if there is one.
absl::Status JudgePool::Hand(const Task& task, size_t slot) {
  HLO_RETURN_IF_ERROR(scratch_.Make());
  HLO_RETURN_IF_ERROR(WriteCase(FileOf(slot), task.test_case));
  std::unique_ptr<Worker>& worker = workers_[slot];
  if (worker == nullptr || !worker->is_listening()) {
    HLO_ASSIGN_OR_RETURN(
        worker, Worker::Start(setup_.limits(), [&](const Worker::Link& link) {
          Serve(slot, link);
        }));
  }
  worker->Send(PipelineToString(task.pipeline) +
               (task.suspect.has_value() ? "\t" + *task.suspect : ""));
  ++calls_;
  return absl::OkStatus();
}

void JudgePool::Serve(size_t slot, const Worker::Link& link) const {
  const std::unique_ptr<Target> target = MakeTarget(setup_.target).value();
  while (const std::optional<std::string> request = link.Receive()) {
    if (setup_.command.has_value()) {
      link.Send(AskCommand(setup_, FileOf(slot)));
      continue;
    }
    const std::vector<std::string> fields = absl::StrSplit(*request, '\t');
    const Case test_case = ReadCase(FileOf(slot)).value();
    const Pipeline pipeline = ParsePipeline(fields[0]).value();
    const Verdict verdict =
        JudgeHere({test_case, pipeline,
                   fields.size() > 1 ? std::optional(fields[1]) : std::nullopt},
                  *target, setup_, link);
    if (target->is_spent()) link.SendLast(verdict);
    link.Send(verdict);
  }
}

absl::StatusOr<std::vector<Verdict>> JudgePool::Judge(
    absl::Span<const Task> tasks) {
  if (!keep_going_()) return absl::CancelledError();
  workers_.resize(std::max(workers_.size(), tasks.size()));
  std::vector<Worker*> busy;
  for (size_t slot = 0; slot < tasks.size(); ++slot) {
    HLO_RETURN_IF_ERROR(Hand(tasks[slot], slot));
    busy.push_back(workers_[slot].get());
  }
  while (!busy.empty()) {
    Worker::Poll(busy);
    std::erase_if(busy,
                  [](Worker* worker) { return !worker->verdicts().empty(); });
    if (!busy.empty() && !keep_going_()) {
      workers_.clear();
      return absl::CancelledError();
    }
  }
  std::vector<Verdict> verdicts;
  for (size_t slot = 0; slot < tasks.size(); ++slot)
    verdicts.push_back(std::exchange(workers_[slot]->verdicts(), {}).front());
  return verdicts;
}

}  // namespace hlofuzz
