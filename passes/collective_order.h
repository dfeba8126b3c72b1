#ifndef HLOFUZZ_PASSES_COLLECTIVE_ORDER_H_
#define HLOFUZZ_PASSES_COLLECTIVE_ORDER_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A snapshot of a module's collectives, for the checker named "collectives". A
// device that runs another version of the module must still find its peers. So
// a pass may neither reorder the collectives of a computation, nor change the
// channel or the groups of any.
//
// A pass may copy or remove a collective together with the code around it. The
// oracle, not this checker, tests whether each still runs as often as before.
class CollectiveOrder {
 public:
  explicit CollectiveOrder(const Module& module);

  // `before` is the snapshot of the same module from before the pass.
  absl::Status CheckKeeps(const CollectiveOrder& before) const;

 private:
  struct Entry {
    // A pass may have freed this instruction, so the pointer is only compared.
    const Instruction* op;
    // The result of DescribeChannel. It is empty if `op` communicates but is
    // not itself a collective, as when it calls one.
    std::string channel;
  };

  // Passes rebuild a loop from copies, so only the channels and the name of its
  // body or condition tell which new collective stands for which old one.
  absl::Status CheckRebuiltLoops(const CollectiveOrder& before) const;

  // For each computation that communicates, its entries in execution order.
  std::vector<std::vector<Entry>> sequences_;
  // The index in `sequences_` of each loop body and loop condition, by its
  // name.
  std::multimap<std::string, size_t> loops_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_COLLECTIVE_ORDER_H_
