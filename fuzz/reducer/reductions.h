#ifndef HLOFUZZ_FUZZ_REDUCER_REDUCTIONS_H_
#define HLOFUZZ_FUZZ_REDUCER_REDUCTIONS_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "fuzz/editing/draft.h"

namespace hlofuzz {

// A *site* is a place where a reduction could act, such as an instruction that
// it could remove. A chunk selects the sites for one attempt. The same search
// chooses the chunks for all reductions: first all sites, then halves, quarters
// and so on.
class Chunk {
 public:
  // An empty chunk only counts the sites.
  Chunk() = default;
  Chunk(int64_t first, int64_t size) : first_(first), size_(size) {}

  // Returns the sites that are in this chunk. A reduction calls this once, with
  // all of its sites.
  template <typename Site>
  std::vector<Site> Of(std::vector<Site> sites) {
    site_count_ = std::ssize(sites);
    return {sites.begin() + std::min(first_, site_count_),
            sites.begin() + std::min(first_ + size_, site_count_)};
  }
  template <typename Site, typename Filter>
  std::vector<Site> Of(std::vector<Site> places, Filter is_site) {
    std::erase_if(places, std::not_fn(is_site));
    return Of(std::move(places));
  }

  int64_t site_count() const { return site_count_; }

 private:
  int64_t first_ = 0;
  int64_t size_ = 0;
  int64_t site_count_ = 0;
};

using DraftEdit = void(Draft& draft, Chunk& chunk);

// One way to make a case simpler. No sequence of reductions may go on for ever.
struct Reduction {
  absl::string_view name;
  DraftEdit* edit;
  // Whether the sites exclude each other, so that each chunk has only one.
  bool one_at_a_time = false;
  // Whether the edit exposes code that earlier reductions handle better, so
  // that the search goes back to those.
  bool uncovers = false;
};

// The reductions that make a case smaller, the most drastic first.
absl::Span<const Reduction> Shrinkers();
// The reductions that make a case easier to read, once it is small.
absl::Span<const Reduction> Polishers();

// Removes instructions from the entry, and leaves all other values as they
// were. Their users read new parameters instead, and their operands become
// outputs.
void CutOut(Draft& draft, InstructionSpan instructions);

// Whether CutOut can remove the instruction.
bool IsCuttable(const Instruction& instruction);

namespace edits {

// graph_edits.cc
DraftEdit DropPasses, DropDeadCode, Cut, MoveRoot, ForwardTupleElements,
    UseConstants, UseFirstAncestor, UseSecondAncestor, UseThirdAncestor,
    MergeLeaves, DropConcatenated, LiftConstants;
// call_edits.cc
DraftEdit Hoist, InlineCallees, StubCallees, DropLanes;
// tuple_edits.cc
DraftEdit DropTupleElements, UnwrapTuples;
// shape_edits.cc
DraftEdit ShrinkToOne, KeepFirstHalf, KeepLastHalf, TrimEnd, TrimStart,
    DropDimensions, SimplifyTypes, SimplifyAttributes;
// form_edits.cc
DraftEdit AddRatherThanSubtract, CompareByLess;
// annotation_edits.cc
DraftEdit StripAnnotations, DropXlaOptions, Rename;
// placement_edits.cc
DraftEdit BypassShardingCalls, DropShardings, DropDonations;
// mesh_edits.cc
DraftEdit UseOneMesh, OrderDevices, DropMeshAxes, ShrinkMeshAxes,
    UnsplitDimensions, CloseShardings;
// region_edits.cc
DraftEdit KeepOneRegionOperand, KeepOneRegionResult;
// value_edits.cc
DraftEdit ZeroValues, OneValues, CountValues, RoundValues, ZeroElements,
    HalveIntegers;

}  // namespace edits
}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_REDUCER_REDUCTIONS_H_
