#include "gpu_exec/host/emulator.h"

#include <ucontext.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/status.h"
#include "gpu_exec/host/emulation.h"
#include "gpu_exec/runtime/backend.h"
#include "gpu_exec/runtime/shared_library.h"

namespace hlofuzz::gpu {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;
constexpr int64_t kMaxThreadsInABlock = 1024;
constexpr int64_t kSharedGuardBytes = 64;

// A stack on which threads run, one after another. A new one is needed only
// when a thread has to wait.
struct Fiber {
  ucontext_t context = {};
  std::unique_ptr<char[]> stack =
      std::make_unique_for_overwrite<char[]>(kStackBytes);
  unsigned thread = 0;
};

class Emulator {
 public:
  static Emulator& OfThisThread() {
    thread_local Emulator emulator;
    return emulator;
  }

  absl::Status Run(void* library, const std::string& name, const Grid& grid,
                   const void* buffers) {
    uint8_t* shared = nullptr;
    HLO_RETURN_IF_ERROR(FindSymbol(library, name.c_str(), kernel_));
    HLO_RETURN_IF_ERROR(FindSymbol(library, "emulation", emulation_));
    HLO_RETURN_IF_ERROR(FindSymbol(library, "shared_memory", shared));
    HLO_REQUIRE(grid.blocks > 0 && grid.threads > 0 &&
                    grid.threads <= kMaxThreadsInABlock &&
                    grid.shared_bytes + kSharedGuardBytes <= kMaxSharedBytes,
                "a GPU would refuse this grid");
    buffers_ = buffers;
    random_.seed(HashBytes(name));
    *emulation_ = {
        .block_size = {static_cast<unsigned>(grid.threads)},
        .grid_size = {static_cast<unsigned>(grid.blocks)},
        .yield = [](bool at_barrier) { OfThisThread().Yield(at_barrier); }};
    for (const unsigned block : Shuffled(grid.blocks)) {
      emulation_->block.x = block;
      std::fill_n(shared, grid.shared_bytes + kSharedGuardBytes, kPoison);
      HLO_RETURN_IF_ERROR(RunBlock(grid.threads));
      uint8_t* const guard = shared + grid.shared_bytes;
      if (std::count(guard, guard + kSharedGuardBytes, kPoison) !=
          kSharedGuardBytes)
        return absl::DataLossError(
            "its kernel wrote outside of its shared memory");
    }
    return absl::OkStatus();
  }

 private:
  using Fibers = std::vector<std::unique_ptr<Fiber>>;

  std::vector<unsigned> Shuffled(int64_t count) {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    return order;
  }

  absl::Status RunBlock(int64_t threads) {
    unstarted_ = Shuffled(threads);
    while (true) {
      while (!unstarted_.empty() || !ready_.empty()) Resume(TakeAnyFiber());
      if (at_barrier_.empty()) return absl::OkStatus();
      if (at_barrier_.size() < threads) {
        at_barrier_.clear();
        return Internal("only some threads of a block came to a barrier");
      }
      std::swap(ready_, at_barrier_);
    }
  }

  std::unique_ptr<Fiber> TakeAnyFiber() {
    const size_t choice = random_() % (ready_.size() + unstarted_.size());
    Fibers& from = choice < ready_.size() ? ready_ : idle_;
    if (from.empty()) return NewFiber();
    if (&from == &ready_) std::swap(ready_[choice], ready_.back());
    std::unique_ptr<Fiber> fiber = std::move(from.back());
    from.pop_back();
    return fiber;
  }

  static std::unique_ptr<Fiber> NewFiber() {
    auto fiber = std::make_unique<Fiber>();
    getcontext(&fiber->context);
    fiber->context.uc_stack = {.ss_sp = fiber->stack.get(),
                               .ss_size = kStackBytes};
    makecontext(&fiber->context, [] { OfThisThread().RunThreadsForever(); }, 0);
    return fiber;
  }

  void Resume(std::unique_ptr<Fiber> fiber) {
    running_ = std::move(fiber);
    emulation_->thread.x = running_->thread;
    swapcontext(&scheduler_, &running_->context);
  }

  // The rest run on a fiber.

  [[noreturn]] void RunThreadsForever() {
    while (true) {
      while (!unstarted_.empty()) {
        emulation_->thread.x = running_->thread = unstarted_.back();
        unstarted_.pop_back();
        kernel_(buffers_);
      }
      WaitAmong(idle_);
    }
  }

  void Yield(bool at_barrier) { WaitAmong(at_barrier ? at_barrier_ : ready_); }

  void WaitAmong(Fibers& fibers) {
    swapcontext(&fibers.emplace_back(std::move(running_))->context,
                &scheduler_);
  }

  void (*kernel_)(const void*) = nullptr;
  const void* buffers_ = nullptr;
  Emulation* emulation_ = nullptr;
  std::minstd_rand random_;

  std::vector<unsigned> unstarted_;
  ucontext_t scheduler_ = {};
  std::unique_ptr<Fiber> running_;
  Fibers idle_;
  Fibers ready_;
  Fibers at_barrier_;
};

}  // namespace

absl::Status Emulate(void* library, const std::string& kernel, const Grid& grid,
                     const void* buffers) {
  return Emulator::OfThisThread().Run(library, kernel, grid, buffers);
}

}  // namespace hlofuzz::gpu
