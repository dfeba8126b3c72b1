#include "fuzz/report/junit.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fuzz/findings/finding_json.h"
#include "fuzz/report/html.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// XML has no way to write broken UTF-8 or most control characters, and the
// output of a crash may have both.
std::string WithOnlyXmlCharacters(const std::string& bytes) {
  std::string text =
      absl::StrReplaceAll(Json::parse(JsonToString(bytes)).get<std::string>(),
                          {{"\uFFFE", "?"}, {"\uFFFF", "?"}});
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  return text;
}

class Suite {
 public:
  explicit Suite(absl::string_view command)
      : name_(absl::StrCat("hlofuzz.", command)) {}

  void Pass(absl::string_view test, absl::string_view text) {
    Add(test, Html::Tag("system-out", {text}));
  }

  // `outcome` is failure, error or skipped.
  void Miss(absl::string_view test, const char* outcome,
            absl::string_view text) {
    ++counts_[outcome];
    Add(test, Html::Tag(outcome, {{"message", text.substr(0, text.find('\n'))}},
                        {text}));
  }

  std::string Finish(double seconds) && {
    const Html suite =
        Html::Tag("testsuite",
                  {{"name", name_},
                   {"tests", absl::StrCat(size_)},
                   {"failures", absl::StrCat(counts_["failure"])},
                   {"errors", absl::StrCat(counts_["error"])},
                   {"skipped", absl::StrCat(counts_["skipped"])},
                   {"time", absl::StrFormat("%.3f", seconds)}},
                  {"\n", tests_});
    return WithOnlyXmlCharacters(
        absl::StrCat(R"(<?xml version="1.0" encoding="UTF-8"?>)", "\n",
                     Html::Tag("testsuites", {suite}).markup(), "\n"));
  }

 private:
  void Add(absl::string_view test, const Html& outcome) {
    ++size_;
    tests_ += Html::Tag("testcase", {{"classname", name_}, {"name", test}},
                        {outcome});
    tests_ += "\n";
  }

  std::string name_;
  Html tests_;
  int size_ = 0;
  std::map<std::string, int> counts_;
};

}  // namespace

std::string SummaryToJunit(absl::string_view command,
                           const CampaignSummary& summary,
                           absl::Span<const std::string> idle_parts) {
  Suite suite(command);
  const std::string headline =
      absl::StrCat("seed ", summary.seed, ": ", Headline(summary));
  if (summary.has_judged()) {
    suite.Pass("cases were judged", headline);
  } else {
    const bool is_empty_shard = summary.cases == 0 && summary.shard.count > 1;
    suite.Miss("cases were judged", is_empty_shard ? "skipped" : "error",
               headline);
  }
  if (!summary.generator_faults.empty())
    suite.Miss("cases were generated", "error",
               absl::StrJoin(summary.generator_faults, "\n"));
  if (!idle_parts.empty())
    suite.Miss("passes changed cases", "error",
               absl::StrJoin(idle_parts, "\n"));
  for (const Finding& finding : summary.findings)
    suite.Miss(finding.cause, "failure", Describe(finding));
  for (const auto& [cause, count] : summary.known)
    suite.Miss(cause, "skipped", absl::StrCat("known; ", count, " cases"));
  return std::move(suite).Finish(summary.elapsed.count());
}

std::string UnfinishedJunit(absl::string_view command) {
  Suite suite(command);
  suite.Miss("it finished", "error",
             "hlofuzz was killed, or stopped with an error");
  return std::move(suite).Finish(0);
}

std::string ChecksToJunit(absl::string_view command,
                          absl::Span<const CheckedFile> files) {
  Suite suite(command);
  for (const auto& [file, verdict, finding] : files) {
    if (!verdict.ok()) {
      suite.Miss(file, "error", verdict.status().message());
    } else if (finding.has_value()) {
      suite.Miss(file, "failure", Describe(*finding));
    } else if (verdict->outcome == Verdict::Outcome::kAgrees) {
      suite.Pass(file, Describe(*verdict));
    } else {
      const bool is_known = verdict->outcome == Verdict::Outcome::kFinding;
      suite.Miss(file, "skipped",
                 (is_known ? "known: " : "") + Describe(*verdict));
    }
  }
  return std::move(suite).Finish(0);
}

}  // namespace hlofuzz
