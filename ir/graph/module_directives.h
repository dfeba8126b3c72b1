#ifndef HLOFUZZ_IR_GRAPH_MODULE_DIRECTIVES_H_
#define HLOFUZZ_IR_GRAPH_MODULE_DIRECTIVES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "ir/directives/directives.h"
#include "ir/graph/module.h"

// The directives (ir/directives/directives.h) of a whole module, most of which
// stand in its header.

namespace hlofuzz {

// The text of an attribute of the header. Empty stands for none.
absl::string_view HeaderText(const Module& module, absl::string_view name);
void SetHeaderText(Module& module, absl::string_view name, std::string text);

FrontendAttributes FrontendAttributesOf(const Module& module);
void SetFrontendAttributes(Module& module, const FrontendAttributes& frontend);

// The parameters that the caller gives up: those of `input_output_alias`, and
// then those of `buffer_donor`.
absl::StatusOr<std::vector<Alias>> DonationsOf(const Module& module);
void SetDonations(Module& module, const std::vector<Alias>& donations);

// Takes out of the header all that describes the entry's parameters and result,
// after a change to those.
void ForgetEntrySignature(Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_MODULE_DIRECTIVES_H_
