#include "fuzz/libfuzzer/entry_points.h"
#include "ir/base/status.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  HLO_CHECK_OK(hlofuzz::FuzzPasses("halve", {data, size}));
  return 0;
}
