#include <cstddef>
#include <cstdint>
#include <string>

#include "base/status.h"
#include "fuzz/libfuzzer/entry_points.h"

namespace {

absl::string_view Text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Nothing, if it does not fit.
size_t Deliver(const std::string& text, uint8_t* out, size_t room) {
  return text.size() <= room ? text.copy(reinterpret_cast<char*>(out), room)
                             : 0;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  HLO_CHECK_OK(hlofuzz::FuzzModule(Text(data, size)));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                          size_t room, unsigned int seed) {
  const size_t mutated =
      Deliver(hlofuzz::Offspring({Text(data, size)}, seed), data, room);
  return mutated > 0 ? mutated : size;
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first,
                                            size_t first_size,
                                            const uint8_t* second,
                                            size_t second_size, uint8_t* out,
                                            size_t room, unsigned int seed) {
  return Deliver(
      hlofuzz::Offspring({Text(first, first_size), Text(second, second_size)},
                         seed),
      out, room);
}
