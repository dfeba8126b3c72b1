#include "fuzz/campaign/campaign.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "base/status.h"
#include "fuzz/campaign/case_claims.h"
#include "fuzz/generator/models/model.h"
#include "fuzz/workers/judge_pool.h"

namespace hlofuzz {
namespace {

// A worker that is this far ahead of the slowest waits.
constexpr int64_t kMaxWaitingVerdicts = 10'000;

constexpr std::chrono::seconds kCheckpointPeriod(2);

// To wake for each verdict would take a tenth of a core from the workers. Their
// sockets hold those of this long.
constexpr std::chrono::milliseconds kGatheringTime(5);

constexpr absl::string_view kLookingAhead = "looking ahead";

std::vector<Opcode> OpcodesIn(const Module& module) {
  std::bitset<static_cast<size_t>(Opcode::kCount)> seen;
  std::vector<Opcode> opcodes;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!seen[static_cast<size_t>(op->opcode())])
        opcodes.push_back(op->opcode());
      seen.set(static_cast<size_t>(op->opcode()));
    }
  }
  return opcodes;
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, const CampaignObserver& observer,
           int64_t horizon)
      : options_(options),
        observer_(observer),
        runs_(options.own_runs()),
        horizon_(horizon),
        lanes_(std::clamp<int64_t>(runs_ - options.earlier.cases, 1,
                                   options.jobs)),
        // A lane may claim two cases beyond the batches that it has foreseen.
        claims_(std::ssize(lanes_),
                kMaxWaitingVerdicts +
                    std::ssize(lanes_) * (horizon + options.batch + 2)),
        summary_(options.Begin()),
        triage_(options.setup, options.triage, [this] { return MayTriage(); }) {
    triage_.GoOnFrom(summary_.findings, summary_.known);
    claims_.counted() = summary_.cases;
    for (int64_t id = 0; Lane & lane : lanes_) {
      lane.id = id++;
      lane.next_case = claims_.Claim(lane.id, summary_.cases);
    }
    for (const OpInfo& op : AllOps()) {
      if (op.opcode != Opcode::kOpaque) summary_.ops[op.name];
    }
    for (const Pass* pass : options.pipeline.value_or(AllPasses())) {
      summary_.passes[pass->name];
      for (const std::string& rule : pass->rules) summary_.rules[rule];
    }
  }

  absl::StatusOr<CampaignSummary> Run() && {
    Checkpoint();
    while (Observe({}) && summary_.cases < runs_) {
      HLO_RETURN_IF_ERROR(Collect());
      HLO_RETURN_IF_ERROR(CountInOrder());
      if (summary_.elapsed >= next_checkpoint_) Checkpoint();
    }
    WindDown();
    for (Lane& lane : lanes_) lane.worker = nullptr;
    // Cases that got ahead of a slow one may have found something too.
    while (!waiting_.empty()) HLO_RETURN_IF_ERROR(CountFirst());
    Observe({});
    return std::move(summary_);
  }

 private:
  // One worker after another. Here, cases are numbered within the shard.
  struct Lane {
    int64_t id = 0;
    std::unique_ptr<Worker> worker;
    // The first of its cases that has no verdict yet.
    int64_t next_case = 0;
    // From this case on, its worker looks ahead.
    int64_t looks_ahead_from = 0;
  };

  int64_t CaseAfter(int64_t index, const Lane& lane) const {
    return claims_.Claim(lane.id, index + 1);
  }

  Candidate Generate(int64_t index) const {
    Choices choices =
        ChoicesForCase(options_.seed, options_.shard.CaseAt(index));
    Case generated = GenerateCase(choices, options_.profile);
    return {std::move(generated), options_.pipeline.has_value()
                                      ? *options_.pipeline
                                      : GeneratePipeline(choices)};
  }

  // Shows the target one batch of a lane's cases. Gives the case after those.
  int64_t Foresee(int64_t index, const Lane& lane, Target& target,
                  const Worker::Link& link) const {
    std::vector<std::unique_ptr<Module>> modules;
    for (int i = 0; i < options_.batch && index < runs_;
         ++i, index = CaseAfter(index, lane)) {
      link.Enter(Party::kUnderTest, kLookingAhead);
      auto [generated, pipeline] = Generate(index);
      if (!RunPipeline(pipeline, *generated.module).ok()) continue;
      target.Rehearse(*generated.module);
      modules.push_back(std::move(generated.module));
    }
    link.Enter(Party::kHarness, kLookingAhead);
    target.Foresee(modules);
    return index;
  }

  void Work(const Lane& lane, const Worker::Link& link) const {
    const std::unique_ptr<Target> target =
        MakeTarget(options_.setup.target).value();
    if (options_.collects_signals) target->CollectSignals();
    JudgeOptions judging = {
        .budget = options_.setup.budget,
        .tolerance = options_.setup.tolerance,
        // Guesses are for the few cases that become findings.
        .suspect = "",
        .observer = std::bind_front(&Worker::Link::Enter, &link),
        .strict = options_.setup.strict};
    int64_t unforeseen = 0;
    int64_t cases_foreseen = 0;
    for (int64_t index = lane.next_case; index < runs_;
         index = CaseAfter(index, lane)) {
      while (index >= claims_.counted() + kMaxWaitingVerdicts) {
        link.Enter(Party::kHarness, "worker");
        std::this_thread::sleep_for(kGatheringTime);
      }
      if (horizon_ > 0 && index >= lane.looks_ahead_from) {
        for (; cases_foreseen < horizon_ && unforeseen < runs_;
             cases_foreseen += options_.batch)
          unforeseen =
              Foresee(std::max(unforeseen, index), lane, *target, link);
        --cases_foreseen;
      }
      link.Enter(Party::kHarness, "generator");
      const auto [generated, pipeline] = Generate(index);
      link.Begin(*generated.module);
      judging.estimates = judging.narrows = IsGeneratedModel(*generated.module);
      Verdict verdict = Judge(generated, pipeline, *target, judging);
      verdict.ops = OpcodesIn(*generated.module);
      if (options_.survey_period > 0 && index % options_.survey_period == 0 &&
          verdict.outcome == Verdict::Outcome::kAgrees)
        verdict.target_passes = target->PassesThatChangeIt();
      if (verdict.outcome == Verdict::Outcome::kAgrees)
        verdict.signals = target->SignalsOfLastRun();
      if (target->is_spent()) link.SendLast(verdict);
      link.Send(verdict);
    }
  }

  absl::Status Collect() {
    std::vector<Worker*> busy;
    for (Lane& lane : lanes_) {
      if (lane.next_case >= runs_) continue;
      if (lane.worker == nullptr || lane.worker->ended()) {
        HLO_ASSIGN_OR_RETURN(
            lane.worker,
            Worker::Start(options_.setup.limits(),
                          [&](const Worker::Link& link) { Work(lane, link); }));
      }
      busy.push_back(lane.worker.get());
    }
    std::this_thread::sleep_for(kGatheringTime);
    Worker::Poll(busy);
    for (Lane& lane : lanes_) {
      if (lane.worker != nullptr) TakeVerdicts(lane);
    }
    return absl::OkStatus();
  }

  void TakeVerdicts(Lane& lane) {
    std::deque<Verdict> verdicts = std::exchange(lane.worker->verdicts(), {});
    for (; !verdicts.empty(); verdicts.pop_front()) {
      // A later case may be what killed it, so those get judged one by one.
      if (verdicts.size() == 1 && lane.worker->died() && horizon_ > 0 &&
          lane.next_case >= lane.looks_ahead_from) {
        lane.looks_ahead_from = claims_.FirstUnclaimed(lane.next_case);
        if (verdicts.front().blame == kLookingAhead) return;
      }
      waiting_.emplace(lane.next_case, std::move(verdicts.front()));
      lane.next_case = CaseAfter(lane.next_case, lane);
    }
  }

  absl::Status CountInOrder() {
    while (!waiting_.empty() && waiting_.begin()->first == summary_.cases)
      HLO_RETURN_IF_ERROR(CountFirst());
    claims_.counted() = summary_.cases;
    return absl::OkStatus();
  }

  absl::Status CountFirst() {
    const auto [index, verdict] = std::move(*waiting_.begin());
    waiting_.erase(waiting_.begin());
    HLO_RETURN_IF_ERROR(CheckCanDrive(verdict));
    if (summary_.elapsed >= next_checkpoint_) Checkpoint();
    const size_t findings = summary_.findings.size();
    // To generate it again would kill this process too.
    if (verdict.outcome == Verdict::Outcome::kFinding &&
        !IsGeneratorFault(verdict))
      HLO_RETURN_IF_ERROR(CountFinding(index, verdict));
    summary_.Count(options_.shard.CaseAt(index), verdict);
    if (summary_.findings.size() > findings) Checkpoint();
    return absl::OkStatus();
  }

  absl::Status CountFinding(int64_t index, const Verdict& verdict) {
    HLO_RETURN_IF_ERROR(
        triage_.Add(Generate(index), verdict, options_.shard.CaseAt(index)));
    if (!triage_.findings().empty() && !triage_.findings().back().saved.ok())
      WindDown();
    summary_.findings = triage_.findings();
    summary_.known = triage_.silenced();
    return absl::OkStatus();
  }

  // Whether to go on, if `grace` more than the campaign's time is allowed.
  bool Observe(std::chrono::milliseconds grace) {
    const auto running = std::chrono::steady_clock::now() - start_;
    summary_.elapsed = options_.earlier.elapsed + running;
    return (!observer_ || observer_(summary_)) &&
           !(options_.time.has_value() && running >= *options_.time + grace);
  }

  bool MayTriage() {
    if (Observe(options_.triage.reduce_time.value_or(std::chrono::minutes(1))))
      return true;
    WindDown();
    return false;
  }

  void Checkpoint() {
    next_checkpoint_ = summary_.elapsed + kCheckpointPeriod;
    if (options_.on_checkpoint && !is_winding_down_)
      options_.on_checkpoint(summary_);
  }

  // Later cases are counted out of order, in haste or without being saved, so a
  // campaign that resumes judges them again.
  void WindDown() {
    Checkpoint();
    is_winding_down_ = true;
  }

  const CampaignOptions& options_;
  const CampaignObserver& observer_;
  int64_t runs_;
  // How many of its cases a worker looks ahead.
  int64_t horizon_;
  std::vector<Lane> lanes_;
  CaseClaims claims_;
  // By the numbers of their cases, until all before them are counted.
  std::map<int64_t, Verdict> waiting_;
  CampaignSummary summary_;
  std::chrono::duration<double> next_checkpoint_ = {};
  bool is_winding_down_ = false;
  Triage triage_;
  std::chrono::steady_clock::time_point start_ =
      std::chrono::steady_clock::now();
};

}  // namespace

CampaignSummary CampaignOptions::Begin() const {
  CampaignSummary summary = earlier;
  summary.target = setup.target.name;
  summary.seed = seed;
  summary.shard = shard;
  summary.recipe = recipe;
  if (summary.cases == 0) summary.build = build;
  return summary;
}

absl::StatusOr<CampaignSummary> RunCampaign(const CampaignOptions& options,
                                            const CampaignObserver& observer) {
  HLO_REQUIRE(options.jobs > 0 && options.runs.value_or(1) > 0,
              "a campaign needs at least one job and one run");
  HLO_ASSIGN_OR_RETURN(const auto target, MakeTarget(options.setup.target));
  const bool looks_ahead = target->traits().compiles_ahead && options.batch > 1;
  return Campaign(
             options, observer,
             looks_ahead ? int64_t{options.batch} * options.batches_ahead : 0)
      .Run();
}

}  // namespace hlofuzz
