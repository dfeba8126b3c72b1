#include "fuzz/targets/dropped.h"

#include "ir/graph/module_directives.h"
#include "ir/graph/partitioning.h"

namespace hlofuzz {

std::vector<std::string> DroppedOnOneDevice(const Module& module) {
  std::vector<std::string> names;
  const Partitioning partitioning = Partitioning::Of(module);
  if (partitioning.devices > 1)
    names.emplace_back(partitioning.is_partitioned ? dropped::kPartitions
                                                   : dropped::kShardings);
  if (partitioning.replicas > 1) names.emplace_back(dropped::kReplicas);
  if (HasDonations(module)) names.emplace_back(dropped::kDonation);
  return names;
}

bool HasDonations(const Module& module) {
  const absl::StatusOr<std::vector<Alias>> donations = DonationsOf(module);
  return !donations.ok() || !donations->empty();
}

}  // namespace hlofuzz
