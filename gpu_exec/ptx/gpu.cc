#include "gpu_exec/ptx/gpu.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "gpu_exec/ptx/block.h"
#include "gpu_exec/ptx/cluster.h"

namespace hlofuzz::ptx {
namespace {

constexpr int64_t kMaxThreadsInBlock = 1024;
constexpr int64_t kMaxBlocksInCluster = 16;
constexpr int64_t kMaxGridSizeX = (int64_t{1} << 31) - 1;
constexpr int64_t kMaxGridSizeYAndZ = 65535;
constexpr int64_t kMaxEmulatedBlocks = int64_t{1} << 24;
// Enough for the largest swizzle.
constexpr int64_t kDynamicSharedAlignment = 1024;
constexpr int64_t kThreadsWhenInterleaved = 8192;

int64_t ParameterBytes(const Kernel& kernel) {
  return kernel.parameters.empty()
             ? 0
             : kernel.parameters.back().offset + kernel.parameters.back().size;
}

// The axes that a directive leaves out have the size 1.
Extent AsExtent(std::vector<int64_t> sizes) {
  sizes.resize(Extent().size(), 1);
  return {sizes[0], sizes[1], sizes[2]};
}

bool IsMadeOfClusters(const Extent& blocks, const Extent& cluster) {
  return CountOf(cluster) <= kMaxBlocksInCluster &&
         std::ranges::equal(blocks, cluster, [](int64_t whole, int64_t part) {
           return part > 0 && whole % part == 0;
         });
}

absl::Status CheckLaunch(const Kernel& kernel, const LaunchConfig& config) {
  const auto& [blocks, threads, shared_bytes, arguments] = config;
  if (std::ranges::min(blocks) < 1 || std::ranges::min(threads) < 1 ||
      blocks[0] > kMaxGridSizeX ||
      std::max(blocks[1], blocks[2]) > kMaxGridSizeYAndZ ||
      CountOf(threads) > kMaxThreadsInBlock ||
      !(kernel.required_threads.empty() ||
        AsExtent(kernel.required_threads) == threads)) {
    return Internal("CUDA would refuse to launch %", kernel.name, " with {",
                    absl::StrJoin(blocks, ","), "} blocks of {",
                    absl::StrJoin(threads, ","), "} threads");
  }
  if (!IsMadeOfClusters(blocks, AsExtent(kernel.cluster_blocks))) {
    return Internal("CUDA would refuse to launch %", kernel.name, " with {",
                    absl::StrJoin(blocks, ","), "} blocks in clusters of {",
                    absl::StrJoin(kernel.cluster_blocks, ","), "}");
  }
  if (CountOf(blocks) > kMaxEmulatedBlocks)
    return ResourceExhausted("%", kernel.name, " has too many blocks");
  if (!std::ranges::equal(
          kernel.parameters, arguments, {}, &Kernel::Parameter::size,
          [](const std::string& each) { return std::ssize(each); }))
    return Unimplemented("%", kernel.name,
                         " has other parameters than its launch gives it");
  return absl::OkStatus();
}

void RunClusters(Grid& grid) {
  const std::vector<int64_t> numbers = grid.Order(CountOf(ClustersOf(grid)));
  const int64_t threads_in_cluster =
      CountOf(grid.cluster) *
      std::max<int64_t>(CountOf(grid.config.threads), kWarpSize);
  const int64_t at_once =
      grid.order == Conditions::Order::kInterleaved
          ? std::max<int64_t>(kThreadsWhenInterleaved / threads_in_cluster, 1)
          : 1;
  std::deque<Cluster> clusters;
  while (std::ssize(clusters) < std::min(at_once, std::ssize(numbers)))
    clusters.emplace_back(grid);
  auto next = numbers.begin();
  for (bool is_busy = true; is_busy && grid.status.ok();) {
    is_busy = false;
    for (Cluster& cluster : clusters) {
      if (cluster.has_ended()) {
        if (next == numbers.end()) continue;
        cluster.Start(*next++);
      }
      is_busy = true;
      if (!cluster.Run() && grid.status.ok()) cluster.ReportDeadlock();
    }
  }
}

}  // namespace

Grid::Grid(Gpu& gpu, const Kernel& launched, const LaunchConfig& launch_config)
    : kernel(launched),
      config(launch_config),
      cluster(AsExtent(kernel.cluster_blocks)),
      order(gpu.conditions_.order),
      memory(gpu.memory_),
      random(gpu.random_),
      steps_left(gpu.steps_left_),
      hazards(gpu.hazards_),
      first_stamp(memory.BeginLaunch()),
      parameters(ParameterBytes(kernel)),
      shared_bytes(kernel.shared_bytes),
      constants(kernel.constants) {
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    std::ranges::copy(config.arguments[i],
                      parameters.bytes() + kernel.parameters[i].offset);
  }
  std::fill_n(parameters.writers(), parameters.size(), kEarlierStamp);
  if (config.dynamic_shared_bytes > 0)
    shared_bytes += -shared_bytes & (kDynamicSharedAlignment - 1);
  constants.emplace_back(kernel.dynamic_shared, shared_bytes);
  shared_bytes += config.dynamic_shared_bytes;
  for (Register axis = 0; axis < config.blocks.size(); ++axis) {
    constants.emplace_back(kBlockSize + axis, config.threads[axis]);
    constants.emplace_back(kGridSize + axis, config.blocks[axis]);
  }
  for (const auto& [reg, variable] : kernel.variables) {
    const absl::StatusOr<Address> address = memory.AddressOf(variable);
    status.Update(address.status());
    constants.emplace_back(reg, address.value_or(0));
  }
}

std::unique_ptr<Frame> Grid::LendFrame() {
  if (!spare_frames.empty()) {
    std::unique_ptr<Frame> frame = std::move(spare_frames.back());
    spare_frames.pop_back();
    return frame;
  }
  auto frame = std::make_unique<Frame>(kernel);
  for (const auto& [reg, bits] : constants) frame->registers[reg].fill(bits);
  std::iota(frame->registers[kLaneId].begin(), frame->registers[kLaneId].end(),
            0);
  return frame;
}

void Grid::TakeBack(std::unique_ptr<Frame> frame) {
  spare_frames.push_back(std::move(frame));
}

std::vector<int64_t> Grid::Order(int64_t count) {
  std::vector<int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  if (order == Conditions::Order::kReversed) std::ranges::reverse(numbers);
  return numbers;
}

absl::Status Gpu::Launch(const Kernel& kernel, const LaunchConfig& config) {
  HLO_RETURN_IF_ERROR(CheckLaunch(kernel, config));
  Grid grid(*this, kernel, config);
  RunClusters(grid);
  return grid.status;
}

void Gpu::Reset(int64_t steps) {
  hazards_.clear();
  random_.seed(conditions_.seed + 1);
  steps_left_ = steps;
}

}  // namespace hlofuzz::ptx
