#include "passes/pass.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace hlofuzz {
namespace {

std::vector<const Pass*>& Registry() {
  static auto* const kPasses = new std::vector<const Pass*>;
  return *kPasses;
}

}  // namespace

PassRegistration::PassRegistration(Pass pass) : pass_(std::move(pass)) {
  HLO_CHECK(FindPass(pass_.name) == nullptr);
  Registry().insert(
      std::ranges::upper_bound(Registry(), pass_.name, {}, &Pass::name),
      &pass_);
}

PassRegistration::~PassRegistration() { std::erase(Registry(), &pass_); }

const std::vector<const Pass*>& AllPasses() { return Registry(); }

const Pass* FindPass(absl::string_view name) {
  const auto found = std::ranges::find(Registry(), name, &Pass::name);
  return found == Registry().end() ? nullptr : *found;
}

}  // namespace hlofuzz
