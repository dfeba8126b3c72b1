#include <filesystem>
#include <iostream>

#include "base/files.h"
#include "base/status.h"
#include "fuzz/campaign/records.h"
#include "fuzz/cli/commands.h"
#include "fuzz/cli/program_reader.h"
#include "fuzz/findings/folder.h"
#include "fuzz/report/dot.h"
#include "fuzz/report/page.h"

namespace hlofuzz {

absl::StatusOr<ExitCode> DotCommand(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const auto module,
                       ProgramReader(flags).ReadModule(flags.files[0]));
  if (!flags.output.has_value()) {
    std::cout << ModuleToDot(*module);
    return ExitCode::kOk;
  }
  HLO_RETURN_IF_ERROR(CheckKeepsInputs("--output", *flags.output, flags));
  HLO_RETURN_IF_ERROR(WriteFile(*flags.output, ModuleToDot(*module)));
  return ExitCode::kOk;
}

absl::StatusOr<ExitCode> ReportCommand(const Flags& flags) {
  const std::filesystem::path folder = flags.files[0];
  HLO_ASSIGN_OR_RETURN(const auto paths, FindingFolders(folder));
  std::vector<absl::Status> damaged;
  std::vector<CampaignSummary> campaigns;
  for (const CampaignRecord& record : ReadRecords(folder, damaged))
    campaigns.push_back(record.summary);
  ExitCode code = ExitCode::kOk;
  for (const absl::Status& error : damaged) code = Report(error);
  HLO_REQUIRE(!paths.empty() || !campaigns.empty(), folder.string(),
              " holds no finding and no summary of a campaign");
  std::vector<Finding> findings;
  for (const std::filesystem::path& path : paths) {
    absl::StatusOr<Finding> finding = ReadFinding(path);
    if (finding.ok()) {
      findings.push_back(*std::move(finding));
    } else {
      code = Report(finding.status());
    }
  }
  const std::filesystem::path& scratch = flags.setup.target.scratch;
  const std::string page = flags.output.value_or(folder / "report.html");
  for (const std::filesystem::path& path : paths) {
    std::error_code is_new;
    HLO_REQUIRE(
        !std::filesystem::equivalent(page, path / "finding.json", is_new),
        "--output would overwrite ", page);
  }
  HLO_RETURN_IF_ERROR(MakeDirectories(scratch));
  HLO_RETURN_IF_ERROR(
      WriteFile(page, ReportPage(findings, campaigns, scratch)));
  std::cout << page << "\n";
  return code;
}

}  // namespace hlofuzz
