#include "gpu_exec/runtime/kernel_cache.h"

#include <vector>

#include "base/status.h"

namespace hlofuzz::gpu {
namespace {

constexpr size_t kMaxBatches = 64;

}  // namespace

KernelCache::~KernelCache() {
  while (!batches_.empty()) Drop(batches_.begin()).IgnoreError();
}

void KernelCache::Start(absl::Span<const DefinitionPtr> kernels) {
  const auto batch = batches_.emplace(batches_.end());
  std::vector<DefinitionPtr> lacking;
  for (const DefinitionPtr& kernel : kernels) {
    if (by_kernel_.try_emplace(kernel->name, batch).second)
      lacking.push_back(kernel);
  }
  if (lacking.empty()) {
    batches_.pop_back();
  } else {
    batch->image =
        std::async(std::launch::async, backend_.compiler, SourceOf(lacking));
  }
}

absl::Status KernelCache::Load(absl::Span<const DefinitionPtr> kernels) {
  while (batches_.size() > kMaxBatches)
    HLO_RETURN_IF_ERROR(Drop(batches_.begin()));
  // A batch may fail for another module's sake. Those are dropped, and then
  // what is lacking gets a batch of its own.
  for (const DefinitionPtr& kernel : kernels) {
    if (!by_kernel_.contains(kernel->name)) continue;
    if (absl::Status status = TryToLoad({kernel}); absl::IsAborted(status))
      return status;
  }
  Start(kernels);
  return TryToLoad(kernels);
}

absl::Status KernelCache::TryToLoad(absl::Span<const DefinitionPtr> kernels) {
  for (const DefinitionPtr& kernel : kernels) {
    const Batches::iterator batch = by_kernel_.at(kernel->name);
    batches_.splice(batches_.end(), batches_, batch);
    if (absl::Status status = Load(*batch); !status.ok()) {
      HLO_RETURN_IF_ERROR(Drop(batch));
      return status;
    }
  }
  return absl::OkStatus();
}

absl::Status KernelCache::Load(Batch& batch) const {
  if (batch.library != nullptr) return absl::OkStatus();
  HLO_ASSIGN_OR_RETURN(const std::string image, batch.image.get());
  HLO_ASSIGN_OR_RETURN(batch.library, backend_.device->Load(image));
  return absl::OkStatus();
}

absl::Status KernelCache::Drop(Batches::iterator batch) {
  absl::erase_if(by_kernel_,
                 [&](const auto& entry) { return entry.second == batch; });
  const Device::Library library = batch->library;
  batches_.erase(batch);
  return library == nullptr ? absl::OkStatus()
                            : backend_.device->Unload(library);
}

}  // namespace hlofuzz::gpu
