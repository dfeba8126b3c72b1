#include "reference_interp/library/linalg_call.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

using enum LinalgCall::Routine;
using enum LinalgCall::Part;
using Spellings = absl::flat_hash_map<std::string, LinalgCall>;

// `real` and `complex` are LAPACK's names without the letter of the type.
void AddLapack(absl::string_view real, absl::string_view complex,
               const LinalgCall& call, Spellings& all) {
  for (const absl::string_view type : {"s", "d"})
    if (!real.empty()) all[absl::StrCat("lapack_", type, real, "_ffi")] = call;
  for (const absl::string_view type : {"c", "z"})
    if (!complex.empty())
      all[absl::StrCat("lapack_", type, complex, "_ffi")] = call;
}

Spellings ListSpellings() {
  Spellings all;
  const auto add = [&](absl::string_view real, absl::string_view complex,
                       absl::string_view gpu, const LinalgCall& call) {
    AddLapack(real, complex, call, all);
    if (gpu.empty()) return;
    for (const absl::string_view vendor : {"cu", "hip"})
      all[absl::StrCat(vendor, gpu)] = call;
  };
  add("getrf", "getrf", "solver_getrf_ffi", {kLu, {kMatrix, kPivots, kInfo}});
  add("", "", "_lu_pivots_to_permutation",
      {.routine = kPivotsToPermutation,
       .parts = {kPermutation},
       .first_index = 0});
  add("potrf", "potrf", "solver_potrf_ffi", {kCholesky, {kMatrix, kInfo}});
  add("geqrf", "geqrf", "solver_geqrf_ffi", {kQr, {kMatrix, kTaus}});
  add("geqp3", "geqp3", "hybrid_geqp3",
      {kPivotedQr, {kMatrix, kPermutation, kTaus}});
  add("orgqr", "ungqr", "solver_orgqr_ffi", {kFormQ, {kMatrix}});
  add("ormqr", "unmqr", "solver_ormqr_ffi", {kApplyQ, {kMatrix}});
  add("trsm", "trsm", "", {kTriangularSolve, {kMatrix}});
  add("gtsv", "gtsv", "",
      {kTridiagonalSolve, {kScratch, kScratch, kScratch, kMatrix, kInfo}});
  add("", "", "sparse_gtsv2_ffi", {kTridiagonalSolve, {kMatrix}});
  add("syevd", "heevd", "solver_syevd_ffi", {kEigh, {kRight, kValues, kInfo}});
  LinalgCall svd = {kSvd, {kScratch, kValues, kLeft, kRight, kInfo}};
  add("", "", "solver_gesvdj_ffi", svd);
  add("", "", "solver_gesvdp_ffi", svd);
  svd.right_is_adjoint = true;
  add("gesdd", "gesdd", "solver_gesdd_ffi", svd);
  add("gesvd", "gesvd", "solver_gesvd_ffi", svd);
  add("geev", "", "hybrid_eig_real",
      {kEig, {kValues, kMoreValues, kLeft, kRight, kInfo}});
  add("", "geev", "hybrid_eig_comp", {kEig, {kValues, kLeft, kRight, kInfo}});
  add("gees", "", "",
      {kSchur, {kMatrix, kRight, kScratch, kScratch, kScratch, kInfo}});
  add("", "gees", "", {kSchur, {kMatrix, kRight, kScratch, kScratch, kInfo}});
  add("gehrd", "gehrd", "", {kHessenberg, {kMatrix, kTaus, kInfo}});
  add("sytrd", "hetrd", "solver_sytrd_ffi",
      {kTridiagonalize, {kMatrix, kValues, kMoreValues, kTaus, kInfo}});
  // The TPU's, which XLA's other backends expand too, except the first.
  all["LuDecomposition"] = {.routine = kLu,
                            .parts = {kMatrix, kPivots, kPermutation},
                            .first_index = 0};
  all["Qr"] = {kQr, {kMatrix, kTaus}};
  all["ProductOfElementaryHouseholderReflectors"] = {kFormQ, {kMatrix}};
  all["Eigh"] = {kEigh, {kRight, kValues}};
  return all;
}

const Spellings& AllSpellings() {
  static const auto& kAll = *new Spellings(ListSpellings());
  return kAll;
}

// The words of a backend_config, such as {uplo = 76 : ui8, left = true}.
class Config {
 public:
  explicit Config(absl::string_view text)
      : words_(absl::StrSplit(text, absl::ByAnyChar("{}=,: \"\\"),
                              absl::SkipEmpty())) {}

  absl::string_view Word(size_t index) const {
    return index < words_.size() ? words_[index] : "";
  }
  absl::string_view operator[](absl::string_view key) const {
    return Word(std::ranges::find(words_, key) - words_.begin() + 1);
  }
  // LAPACK's options are letters, which JAX writes as their codes.
  bool HasLetter(absl::string_view key, char letter) const {
    return (*this)[key] == absl::StrCat(int{letter});
  }
  // Whether LAPACK's option says "none", or cuSOLVER's flag is off.
  bool Lacks(absl::string_view option, absl::string_view flag) const {
    return HasLetter(option, 'N') || (*this)[flag] == "false";
  }

 private:
  std::vector<absl::string_view> words_;
};

// False for an option that changes the answer, and that JAX never sets.
bool ReadOptions(const Config& config, LinalgCall& call) {
  call.lower = !config.HasLetter("uplo", 'U') && config["lower"] != "false";
  call.left_side = !config.HasLetter("side", 'R') &&
                   (call.routine != kApplyQ || config["left"] != "false");
  call.unit_diagonal = config.HasLetter("diag", 'U');
  if (config.HasLetter("trans_x", 'T'))
    call.transposition = Transposition::kTranspose;
  if (config.HasLetter("trans_x", 'C') || config["transpose"] == "true")
    call.transposition = Transposition::kAdjoint;
  if (config["transposed"] == "true" && call.routine == kSvd)
    std::swap(call.parts[2], call.parts[3]);
  const bool lacks_vectors = config.Lacks("mode", "compute_uv");
  if (lacks_vectors || config.Lacks("compute_left", "left"))
    std::ranges::replace(call.parts, kLeft, kScratch);
  if (lacks_vectors || config.Lacks("compute_right", "right"))
    std::ranges::replace(call.parts, kRight, kScratch);
  return !config.HasLetter("sort", 'S') && !config.HasLetter("mode", 'O') &&
         (config["low"].empty() || config["low"] == "1");
}

// From "lower,sort_eigenvalues,max_iterations,tolerance".
bool ReadTpuEighOptions(const Config& config, LinalgCall& call) {
  call.lower = config.Word(0) == "1";
  call.sorts_values = config.Word(1) == "1";
  return absl::SimpleAtod(config.Word(3), &call.tolerance);
}

}  // namespace

std::optional<LinalgCall> LinalgCall::Of(const Instruction& op) {
  if (!op.Is(Opcode::kCustomCall)) return std::nullopt;
  const auto found = AllSpellings().find(op.Get(attr::kCustomCallTarget));
  if (found == AllSpellings().end()) return std::nullopt;
  LinalgCall call = found->second;
  const Config config(op.attributes().OpaqueText(directive::kBackendConfig));
  const bool is_known = found->first == "Eigh"
                            ? ReadTpuEighOptions(config, call)
                            : ReadOptions(config, call);
  return is_known ? std::optional(std::move(call)) : std::nullopt;
}

std::vector<std::string> LinalgCall::Targets() {
  std::vector<std::string> targets;
  for (const auto& [target, call] : AllSpellings()) targets.push_back(target);
  return targets;
}

}  // namespace hlofuzz
