#include "ir/graph/module_directives.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kAliases = "input_output_alias";
constexpr absl::string_view kDonors = "buffer_donor";

}  // namespace

absl::string_view HeaderText(const Module& module, absl::string_view name) {
  for (const OpaqueAttribute& attribute : module.header().attributes) {
    if (attribute.name == name) return attribute.text;
  }
  return {};
}

void SetHeaderText(Module& module, absl::string_view name, std::string text) {
  std::vector<OpaqueAttribute>& attributes = module.mutable_header().attributes;
  auto found = std::ranges::find(attributes, name, &OpaqueAttribute::name);
  if (found == attributes.end())
    found = attributes.insert(found, {std::string(name), ""});
  found->text = std::move(text);
  if (found->text.empty()) attributes.erase(found);
}

FrontendAttributes FrontendAttributesOf(const Module& module) {
  return FrontendAttributes::Parse(HeaderText(module, directive::kFrontend));
}

void SetFrontendAttributes(Module& module, const FrontendAttributes& frontend) {
  SetHeaderText(module, directive::kFrontend, frontend.ToString());
}

absl::StatusOr<std::vector<Alias>> DonationsOf(const Module& module) {
  std::vector<Alias> donations;
  for (const absl::string_view name : {kAliases, kDonors}) {
    const absl::string_view text = HeaderText(module, name);
    if (text.empty()) continue;
    const std::optional<std::vector<Alias>> some = ParseAliases(text);
    HLO_REQUIRE(some.has_value(), "cannot read ", name, "=", text);
    donations.insert(donations.end(), some->begin(), some->end());
  }
  return donations;
}

void SetDonations(Module& module, const std::vector<Alias>& donations) {
  for (const absl::string_view name : {kAliases, kDonors}) {
    std::vector<Alias> some = donations;
    std::erase_if(some, [&](const Alias& alias) {
      return alias.output.has_value() != (name == kAliases);
    });
    SetHeaderText(module, name, some.empty() ? "" : AliasesToString(some));
  }
}

void ForgetEntrySignature(Module& module) {
  SetDonations(module, {});
  SetHeaderText(module, "entry_computation_layout", "");
  SetHeaderText(module, "allow_spmd_sharding_propagation_to_output", "");
}

}  // namespace hlofuzz
