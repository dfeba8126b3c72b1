#ifndef HLOFUZZ_TESTS_SUPPORT_PTX_TESTING_H_
#define HLOFUZZ_TESTS_SUPPORT_PTX_TESTING_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "gpu_exec/ptx/gpu.h"

namespace hlofuzz::ptx {

struct TestLaunch {
  int64_t threads = 1;
  int64_t blocks = 1;
  // The first words of the buffer. Those after them are never written.
  std::vector<uint32_t> words = {};
  int64_t buffer_words = 64;
  Conditions conditions = {};
  // What stands before the kernel.
  absl::string_view preamble = "";
  // What stands between the kernel's parameters and its body.
  absl::string_view directives = "";
};

struct TestRun {
  absl::Status status;
  std::vector<uint32_t> words;
  std::map<Hazard, std::string> hazards;
};

// Runs `body` as a kernel that has one buffer. It may use the registers %p0 to
// %p7, %h0 to %h7, %r0 to %r15 and %d0 to %d7, and the shared array `tile` of
// 4 KiB. %base points to the buffer, %t is the thread's index in its block, and
// %own points to word %t.
TestRun RunPtx(absl::string_view body, const TestLaunch& launch = {});

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_TESTS_SUPPORT_PTX_TESTING_H_
