#ifndef HLOFUZZ_FUZZ_TARGETS_DROPPED_H_
#define HLOFUZZ_FUZZ_TARGETS_DROPPED_H_

#include <string>
#include <vector>

#include "ir/graph/module.h"

namespace hlofuzz {

// The entries of Coverage::dropped, which name what a target left untested.
// docs/targets.md explains each. Other programs read them in the JSON.
namespace dropped {
inline constexpr char kShardings[] = "shardings";
inline constexpr char kPartitions[] = "other partitions";
inline constexpr char kReplicas[] = "other replicas";
inline constexpr char kDonation[] = "donation";
inline constexpr char kAliases[] = "aliases";
inline constexpr char kLayouts[] = "layouts";
inline constexpr char kFusions[] = "fusions";
inline constexpr char kBitcasts[] = "bitcasts";
inline constexpr char kSchedule[] = "schedule";
inline constexpr char kControlDependencies[] = "control dependencies";
inline constexpr char kDeadCode[] = "dead code";
inline constexpr char kBackendConfigs[] = "backend configs";
inline constexpr char kNestedTuples[] = "nested tuples of the entry";
inline constexpr char kTupleConstants[] = "tuple constants";
inline constexpr char kOwnCustomCalls[] = "hlofuzz's custom-calls";
inline constexpr char kDefaultPrecision[] = "default precision";
inline constexpr char kDotAlgorithms[] = "dot algorithms";
inline constexpr char kAsync[] = "asynchrony";
inline constexpr char kMixedPrecision[] = "mixed precision";
inline constexpr char kCallbacks[] = "callbacks";
inline constexpr char kUnknownOps[] = "outputs of unknown ops";
inline constexpr char kStableHloImport[] = "import of the StableHLO text";
inline constexpr char kCopies[] = "copies";
inline constexpr char kHardware[] = "a real GPU (it was emulated)";
inline constexpr char kLibraries[] = "NVIDIA's libraries";
inline constexpr char kCudnnFusions[] = "cuDNN fusions";
inline constexpr char kDumpsFrom[] = "dumps from ";
inline constexpr char kCodeGeneration[] = "code generation";
// A prefix for "input 2" or "output 0", if a partitioned module does not say
// how that array is split.
inline constexpr char kSplitOf[] = "the split of ";
// A prefix for the name of an XLA option.
inline constexpr char kOption[] = "option ";
}  // namespace dropped

// Returns what goes untested when a module runs on one device, and donates no
// input.
std::vector<std::string> DroppedOnOneDevice(const Module& module);

// Whether the header has an input_output_alias or a buffer_donor.
bool HasDonations(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_DROPPED_H_
