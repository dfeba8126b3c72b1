#include "fuzz/cli/completion.h"

#include "absl/strings/str_split.h"
#include "fuzz/targets/target.h"
#include "passes/pipeline.h"

namespace hlofuzz {
namespace {

// Whole words, of which not all need start as the last one does.
std::vector<std::string> Offers(const std::vector<std::string>& words,
                                const Vocabulary& vocabulary) {
  const std::string& word = words.back();
  std::vector<std::string> offers;
  if (words.size() == 2) {
    offers = {"--help", "--version"};
    for (const auto& [command, flags] : vocabulary) offers.push_back(command);
    return offers;
  }
  const auto command = vocabulary.find(words[1]);
  if (command == vocabulary.end()) return {};
  const size_t equals = word.find('=');
  if (word.starts_with('-') && equals == std::string::npos)
    return command->second;
  const std::string flag =
      word.starts_with('-') ? word.substr(0, equals) : words[words.size() - 2];
  if (flag == "--target") offers = TargetNames();
  if (flag == "--passes") offers = PipelineWords();
  const std::string start = word.substr(0, word.find_last_of("=,") + 1);
  for (std::string& offer : offers) offer.insert(0, start);
  return offers;
}

}  // namespace

std::vector<std::string> Completions(absl::string_view line,
                                     const Vocabulary& vocabulary) {
  std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
  if (line.empty() || line.back() == ' ') words.emplace_back();
  if (words.size() < 2) return {};
  std::vector<std::string> offers = Offers(words, vocabulary);
  std::erase_if(offers, [&](const std::string& offer) {
    return !offer.starts_with(words.back());
  });
  return offers;
}

}  // namespace hlofuzz
