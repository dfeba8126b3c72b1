#ifndef HLOFUZZ_FUZZ_CORPUS_PIECES_H_
#define HLOFUZZ_FUZZ_CORPUS_PIECES_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ir/graph/module.h"

// Real modules as raw material for the generator, which splices and mutates
// pieces of them.
namespace hlofuzz {

using Pieces = std::vector<std::shared_ptr<const Module>>;

// Runs of up to `size` instructions from the computations of a valid module,
// the entry's first. Each is a module that can run: what the interpreter lacks
// has become a parameter, and arrays are shrunk.
Pieces CutIntoPieces(const Module& module, int64_t size);

// The pieces of all .hlo, .txt, .mlir, .mlirbc and .pb files under a folder. A
// file that is no valid module gets a line in `notices`.
absl::StatusOr<Pieces> ReadPieces(const std::filesystem::path& folder,
                                  int64_t size,
                                  std::vector<std::string>& notices);

// The same, with a reader that may know more forms than HLO text.
absl::StatusOr<Pieces> ReadPiecesWith(
    absl::FunctionRef<
        absl::StatusOr<std::unique_ptr<Module>>(const std::string& file)>
        read,
    const std::filesystem::path& folder, int64_t size,
    std::vector<std::string>& notices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CORPUS_PIECES_H_
