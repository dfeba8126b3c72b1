#include "ir/ops/attributes.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

template <typename Sequence>
uint64_t HashOf(const Sequence& items) {
  using Item = typename Sequence::value_type;
  static_assert(std::has_unique_object_representations_v<Item>);
  return HashBytes({reinterpret_cast<const char*>(items.data()),
                    items.size() * sizeof(Item)});
}
uint64_t HashOf(int64_t value) { return value; }
uint64_t HashOf(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t HashOf(const Literal& value) { return value.Hash(); }
uint64_t HashOf(const ConvolutionDims& dims) {
  return HashCombine(HashCombine(HashOf(dims.input), ~HashOf(dims.kernel)),
                     HashOf(dims.output));
}

}  // namespace

const AttributeInfo& InfoOf(AttributeId id) {
  static const auto* const kTable = new std::vector<AttributeInfo>{
#define HLO_ATTRIBUTE(key, name, type, absent) \
  {name, AttributeValue(std::in_place_type<type>, absent), {}},
#define HLO_WORD_ATTRIBUTE(key, name, type, absent, ...) \
  {name, int64_t{absent},                                \
   std::initializer_list<absl::string_view>{__VA_ARGS__}},
#include "ir/ops/attributes.def"
  };
  return (*kTable)[static_cast<int>(id)];
}

bool Attributes::Has(AttributeId id) const {
  return std::ranges::find(entries_, id, &Entry::id) != entries_.end();
}

const AttributeValue& Attributes::GetValue(AttributeId id) const {
  const auto found = std::ranges::find(entries_, id, &Entry::id);
  return found == entries_.end() ? InfoOf(id).absent : found->value;
}

void Attributes::SetValue(AttributeId id, AttributeValue value) {
  const auto at = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  if (at != entries_.end() && at->id == id) {
    at->value = std::move(value);
  } else {
    entries_.insert(at, {id, std::move(value)});
  }
}

void Attributes::Remove(AttributeId id) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
}

absl::string_view Attributes::OpaqueText(absl::string_view name) const {
  for (const OpaqueAttribute& attribute : opaque_) {
    if (attribute.name == name) return attribute.text;
  }
  return {};
}

void Attributes::SetOpaque(absl::string_view name, std::string text) {
  OpaqueAttribute attribute = {std::string(name), std::move(text)};
  RemoveOpaque(attribute.name);
  ReadDirective(attribute.name, attribute.text);
  opaque_.push_back(std::move(attribute));
}

void Attributes::RemoveOpaque(absl::string_view name) {
  const auto found = std::ranges::find(opaque_, name, &OpaqueAttribute::name);
  if (found == opaque_.end()) return;
  ReadDirective(name, "");
  opaque_.erase(found);
}

const Directives& Attributes::directives() const {
  static const auto* const kNone = new Directives();
  return directives_ == nullptr ? *kNone : *directives_;
}

void Attributes::ReadDirective(absl::string_view name, absl::string_view text) {
  if (!Directives::Includes(name)) return;
  auto changed = std::make_shared<Directives>(directives());
  changed->Read(name, text);
  directives_ = std::move(changed);
}

bool Attributes::operator==(const Attributes& other) const {
  return entries_ == other.entries_ && opaque_ == other.opaque_;
}

uint64_t Attributes::Hash() const {
  uint64_t hash = 0;
  for (const Entry& entry : entries_) {
    hash = HashCombine(hash, static_cast<uint64_t>(entry.id));
    hash = HashCombine(
        hash, std::visit([](const auto& value) { return HashOf(value); },
                         entry.value));
  }
  for (const OpaqueAttribute& attribute : opaque_) {
    hash = HashCombine(hash, HashBytes(attribute.name));
    hash = HashCombine(hash, HashBytes(attribute.text));
  }
  return hash;
}

}  // namespace hlofuzz
