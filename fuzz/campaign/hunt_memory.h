#ifndef HLOFUZZ_FUZZ_CAMPAIGN_HUNT_MEMORY_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_HUNT_MEMORY_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "fuzz/campaign/track.h"

namespace hlofuzz {

// The folder in which a hunt saves what it has learnt, so that a resumed hunt
// need not learn it again. The folder holds learnt.json, and a module and its
// inputs for each case that RareCases (steering.h) keeps.
class HuntMemory {
 public:
  // With an empty `folder`, nothing is saved or loaded.
  explicit HuntMemory(std::filesystem::path folder)
      : folder_(std::move(folder)) {}

  absl::Status Save(absl::Span<const Track> tracks,
                    const std::vector<Finding>& findings);

  // Restores the steering of `tracks`, and the patterns by which later cases of
  // `findings` are recognized. Does nothing if the folder has no learnt.json.
  absl::Status Load(absl::Span<Track> tracks, std::vector<Finding>& findings);

 private:
  using FileNames = std::map<std::shared_ptr<const Case>, std::string>;

  absl::StatusOr<std::string> Store(const std::shared_ptr<const Case>& kept,
                                    FileNames& stored);

  std::filesystem::path folder_;
  // The file name of each case that is already in the folder.
  FileNames stored_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_HUNT_MEMORY_H_
