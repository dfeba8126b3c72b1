#ifndef HLOFUZZ_FUZZ_CLI_FLAG_SET_H_
#define HLOFUZZ_FUZZ_CLI_FLAG_SET_H_

#include <cstdint>
#include <string>

#include "fuzz/cli/commands.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace hlofuzz {

inline constexpr int64_t kMaxCount = int64_t{1} << 60;

// Adds flags to one command. Parsing stores their values in `flags`.
class FlagSet {
 public:
  FlagSet(CLI::App* command, Flags& flags)
      : command_(command), flags_(&flags) {}

  // These add a flag of any name, whose value goes into `field`.
  void AddSwitch(const std::string& name, bool& field,
                 const std::string& help) const;
  template <typename Field>
  void AddNumber(const std::string& name, Field& field, int64_t low,
                 int64_t high, const std::string& help) const {
    AddInteger(name, low, high, help, [&field](int64_t number) {
      field = number;  // NOLINT(bugprone-narrowing-conversions): it fits
    });
  }
  template <typename Field>
  void AddDuration(const std::string& name, Field& field,
                   const std::string& help) const {
    AddTime(name, help,
            [&field](std::chrono::milliseconds time) { field = time; });
  }
  CLI::Option* AddPath(const std::string& name,
                       std::optional<std::string>& field, const char* type,
                       const std::string& help) const;

  // Flags that several commands share.
  CLI::Option* AddFiles() const;
  CLI::Option* AddFolders(const std::string& help) const;
  CLI::Option* AddOutput(const std::string& help) const;
  CLI::Option* AddOut(const std::string& help) const;
  CLI::Option* AddSeed(const std::string& help) const;
  void AddPasses(const std::string& fallback) const;
  void AddJobs(const std::string& help) const;
  void AddJson() const;
  void AddTargetName(const std::string& help) const;

  // Groups of related flags.
  void AddInputs() const;
  // Call this after AddInputs, since the flag excludes those.
  void AddSavedInputs() const;
  void AddTolerances() const;
  void AddPrecision() const;
  void AddMinDecided() const;
  void AddMinChanged() const;
  // Call this after adding --target and --passes, which the flag excludes.
  CLI::Option* AddAgainst() const;
  void AddActual() const;
  void AddTestCommands() const;
  void AddProfile() const;
  void AddHazards() const;
  void AddJsonAndJunit() const;
  void AddPython() const;
  void AddGpu() const;
  void AddAlsoGpu() const;
  void AddXla() const;
  void AddOtherTools() const;
  void AddLimits() const;
  void AddTarget() const;
  void AddTriage(const std::string& reduce_time) const;
  void AddCampaign() const;

 private:
  void AddInteger(const std::string& name, int64_t low, int64_t high,
                  const std::string& help,
                  const std::function<void(int64_t)>& store) const;
  void AddTime(
      const std::string& name, const std::string& help,
      const std::function<void(std::chrono::milliseconds)>& store) const;
  void AddText(const char* name, std::string& field, const char* type,
               const std::string& help) const;

  CLI::App* command_;
  Flags* flags_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CLI_FLAG_SET_H_
