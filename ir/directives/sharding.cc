#include "ir/directives/sharding.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "ir/limits.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

using Kind = Sharding::Kind;

// In the order of Kind.
constexpr absl::string_view kPlainKinds[] = {"replicated", "manual",
                                             "unreduced", "unknown"};

Kind ReadPlainKind(Scanner& scanner) {
  const auto* found = std::ranges::find(kPlainKinds, scanner.Word());
  if (found == std::end(kPlainKinds)) scanner.FailExpecting("a sharding");
  return static_cast<Kind>(found - kPlainKinds);
}

// Appends a size, and fails once the sizes make too many devices.
void ReadSize(Scanner& scanner, Dims& sizes) {
  const int64_t size = scanner.Integer();
  if (size < 1 || size > kMaxDevices / Product(sizes))
    return scanner.Fail("too few or too many devices");
  sizes.push_back(size);
}

// XLA reserves negative numbers, such as -1 for the host.
int64_t ReadDevice(Scanner& scanner) {
  const int64_t device = scanner.Integer();
  if (device >= kMaxDevices) scanner.Fail("too many devices");
  return device;
}

// [2,2]<=[4], [2,2]<=[2,2]T(1,0) or [2,2]0,2,1,3
void ReadTiles(Scanner& scanner, Sharding& sharding) {
  scanner.List('[', ']', [&] { ReadSize(scanner, sharding.tiles); });
  if (scanner.Accept("<=")) {
    scanner.List('[', ']', [&] { ReadSize(scanner, sharding.iota_sizes); });
    if (scanner.AcceptWord("T"))
      scanner.List('(', ')',
                   [&] { sharding.iota_order.push_back(scanner.Integer()); });
    return;
  }
  do {
    sharding.devices.push_back(ReadDevice(scanner));
  } while (scanner.Accept(','));
}

// ['x'=2,'y'=3], and whatever follows it.
void ReadNamed(Scanner& scanner, Sharding& sharding) {
  scanner.List('[', ']', [&] {
    // The name, with its `=` and size.
    const std::string axis = scanner.Balanced();
    Scanner size(absl::string_view(axis).substr(axis.rfind('=') + 1), "");
    ReadSize(size, sharding.iota_sizes);
    if (!size.ok()) scanner.FailExpecting("an axis");
  });
  while (scanner.ok() && scanner.Peek() != '}') {
    if (!scanner.Accept(',')) scanner.Balanced();
  }
}

// What may follow the kind. Metadata and shard groups move no data by
// themselves, and are skipped.
void ReadSuffix(Scanner& scanner, Sharding& sharding) {
  if (scanner.AcceptWord("last_tile_dim_replicate")) {
    sharding.subgroups = {Kind::kReplicated};
  } else if (scanner.Accept("last_tile_dims=")) {
    scanner.List('{', '}',
                 [&] { sharding.subgroups.push_back(ReadPlainKind(scanner)); });
  } else if (scanner.Accept("metadata=") || scanner.AcceptWord("shard_as") ||
             scanner.AcceptWord("shard_like")) {
    scanner.Balanced();
  } else {
    scanner.FailExpecting("the end of the sharding");
  }
}

// Whether each tile has a device, and each subgroup a dimension.
bool IsConsistent(const Sharding& tiled) {
  const int64_t devices = tiled.devices.empty() ? Product(tiled.iota_sizes)
                                                : std::ssize(tiled.devices);
  return devices == Product(tiled.tiles) &&
         std::ranges::all_of(tiled.devices,
                             [](int64_t id) { return id >= 0; }) &&
         tiled.subgroups.size() <= tiled.tiles.size() &&
         (tiled.iota_order.empty() ||
          IsPermutation(tiled.iota_order, std::ssize(tiled.iota_sizes)));
}

Sharding ReadLeaf(Scanner& scanner) {
  Sharding sharding;
  if (scanner.Accept("devices=")) {
    sharding.kind = Kind::kTiled;
    ReadTiles(scanner, sharding);
  } else if (scanner.AcceptWord("mesh")) {
    sharding.kind = Kind::kNamed;
    ReadNamed(scanner, sharding);
  } else if (scanner.AcceptWord("maximal") && scanner.Accept("device=")) {
    sharding = {.kind = Kind::kMaximal, .devices = {ReadDevice(scanner)}};
  } else if (scanner.Accept("single_device[device_id=") ||
             scanner.Accept("maximal_mesh[device_id=")) {
    sharding = {.kind = Kind::kMaximal, .devices = {ReadDevice(scanner)}};
    scanner.Expect(']');
  } else {
    sharding.kind = ReadPlainKind(scanner);
  }
  while (scanner.ok() && !scanner.Accept('}')) ReadSuffix(scanner, sharding);
  if (sharding.kind == Kind::kTiled && !IsConsistent(sharding))
    scanner.Fail("the devices do not fit the tiles");
  return sharding;
}

void AppendKind(std::string* text, Kind kind) {
  absl::StrAppend(text, kPlainKinds[static_cast<int>(kind)]);
}

std::string TilesToString(const Sharding& sharding) {
  std::string text =
      absl::StrCat("devices=[", absl::StrJoin(sharding.tiles, ","), "]",
                   absl::StrJoin(sharding.devices, ","));
  if (sharding.devices.empty())
    absl::StrAppend(&text, "<=[", absl::StrJoin(sharding.iota_sizes, ","), "]");
  if (!sharding.iota_order.empty())
    absl::StrAppend(&text, "T(", absl::StrJoin(sharding.iota_order, ","), ")");
  if (sharding.subgroups == std::vector{Kind::kReplicated})
    return text + " last_tile_dim_replicate";
  if (sharding.subgroups.empty()) return text;
  return absl::StrCat(text, " last_tile_dims={",
                      absl::StrJoin(sharding.subgroups, ", ", AppendKind), "}");
}

}  // namespace

Sharding Sharding::Parse(absl::string_view text) {
  Scanner scanner(text, "sharding");
  Sharding sharding = {.kind = Kind::kTuple};
  scanner.Expect('{');
  if (scanner.Peek() == '{' || scanner.Peek() == '}') {
    scanner.Rewind(0);
    scanner.List('{', '}', [&] {
      scanner.Expect('{');
      sharding.leaves.push_back(ReadLeaf(scanner));
    });
  } else {
    sharding = ReadLeaf(scanner);
  }
  return scanner.ok() && scanner.AtEnd() ? sharding
                                         : Sharding{.kind = Kind::kUnread};
}

bool Sharding::is_printable() const {
  return kind != Kind::kNamed && kind != Kind::kUnread &&
         std::ranges::all_of(leaves, &Sharding::is_printable);
}

std::string Sharding::ToString() const {
  HLO_CHECK(is_printable());
  std::string text;
  if (kind == Kind::kTuple) {
    text = absl::StrJoin(leaves, ", ", [](std::string* out, const auto& leaf) {
      *out += leaf.ToString();
    });
  } else if (kind == Kind::kTiled) {
    text = TilesToString(*this);
  } else if (kind == Kind::kMaximal) {
    text = absl::StrCat("maximal device=", devices[0]);
  } else {
    AppendKind(&text, kind);
  }
  return absl::StrCat("{", text, "}");
}

int64_t Sharding::device_count() const {
  int64_t count = Product(iota_sizes);
  for (const int64_t device : devices) count = std::max(count, device + 1);
  for (const Sharding& leaf : leaves)
    count = std::max(count, leaf.device_count());
  return count;
}

}  // namespace hlofuzz
