#include "base/status.h"
#include "fuzz/libfuzzer/entry_points.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  HLO_CHECK_OK(hlofuzz::FuzzPipeline({data, size}));
  return 0;
}
