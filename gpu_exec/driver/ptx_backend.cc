#include "gpu_exec/driver/ptx_backend.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "gpu_exec/driver/nvrtc.h"
#include "gpu_exec/ptx/gpu.h"
#include "gpu_exec/ptx/loader.h"

namespace hlofuzz::gpu {
namespace {

constexpr int kEmulatedArchitecture = 90;
constexpr std::chrono::nanoseconds kTimeOfAnInterpretedStep(50);
// No kernel that the estimate of its time admits comes near this.
constexpr int64_t kStepsOfALaunch = int64_t{1} << 36;

class InterpretedDevice final : public Device {
 public:
  absl::StatusOr<DeviceAddress> Allocate(int64_t bytes) override {
    return gpu_.memory().Allocate(bytes);
  }
  absl::Status Free(DeviceAddress address) override {
    gpu_.memory().Free(address);
    return absl::OkStatus();
  }

  absl::Status Upload(DeviceAddress to, const void* from,
                      int64_t bytes) override {
    return gpu_.memory().Write(
        to, absl::string_view(static_cast<const char*>(from), bytes));
  }
  absl::Status Download(void* to, DeviceAddress from, int64_t bytes) override {
    HLO_ASSIGN_OR_RETURN(const std::string read,
                         gpu_.memory().Read(from, bytes));
    std::ranges::copy(read, static_cast<char*>(to));
    return absl::OkStatus();
  }
  absl::Status Copy(DeviceAddress to, DeviceAddress from,
                    int64_t bytes) override {
    HLO_ASSIGN_OR_RETURN(const std::string read,
                         gpu_.memory().Read(from, bytes));
    return gpu_.memory().Write(to, read);
  }
  absl::Status Fill(DeviceAddress to, uint8_t value, int64_t bytes) override {
    return gpu_.memory().Write(to,
                               std::string(bytes, static_cast<char>(value)));
  }

  absl::StatusOr<Library> Load(const std::string& image) override {
    auto module = ptx::Module::Parse(image);
    if (!module.ok()) return Unimplemented(module.status().message());
    return &libraries_.emplace_back(*std::move(module));
  }
  absl::Status Unload(Library library) override {
    libraries_.remove_if([&](const Loaded& any) { return &any == library; });
    return absl::OkStatus();
  }

  absl::Status Run(Library library, const Kernel& kernel,
                   absl::Span<const DeviceAddress> buffers) override {
    HLO_ASSIGN_OR_RETURN(const ptx::Kernel* loaded, Find(library, kernel));
    const auto [blocks, threads, shared_bytes] = kernel.grid;
    gpu_.Reset(kStepsOfALaunch);
    std::string table(reinterpret_cast<const char*>(buffers.data()),
                      buffers.size() * sizeof(DeviceAddress));
    // The first kernels of an op do not take the scratch of its later ones.
    table.resize(loaded->parameters.at(0).size);
    HLO_RETURN_IF_ERROR(gpu_.Launch(
        *loaded, {{blocks, 1, 1}, {threads, 1, 1}, shared_bytes, {table}}));
    // Unlike a compiler's, our own kernels never race on purpose.
    const auto race = gpu_.hazards().find(ptx::Hazard::kRace);
    return race == gpu_.hazards().end() ? absl::OkStatus()
                                        : absl::DataLossError(race->second);
  }

  static absl::StatusOr<const ptx::Kernel*> Find(Library library,
                                                 const Kernel& kernel) {
    auto& [module, kernels] = *static_cast<Loaded*>(library);
    const std::string& name = kernel.code->name;
    if (!kernels.contains(name)) {
      absl::StatusOr<ptx::Kernel> loaded = ptx::LoadKernel(*module, name);
      if (!loaded.ok()) return Unimplemented(loaded.status().message());
      // A batch has hundreds, and only those of one case run again.
      if (kernels.size() >= kKernelsToKeep) kernels.clear();
      kernels.emplace(name, *std::move(loaded));
    }
    return &kernels.at(name);
  }

 private:
  static constexpr size_t kKernelsToKeep = 32;

  struct Loaded {
    explicit Loaded(std::unique_ptr<const ptx::Module> parsed)
        : module(std::move(parsed)) {}

    std::unique_ptr<const ptx::Module> module;
    std::map<std::string, ptx::Kernel> kernels;
  };

  ptx::Gpu gpu_{{.garbage = kPoison}};
  std::list<Loaded> libraries_;
};

// Whether the byte at `offset` is part of a NaN in both, as a float of any
// width.
bool IsInNans(absl::string_view a, absl::string_view b, size_t offset) {
  return std::ranges::any_of(
      std::array{"f16", "bf16", "f32", "f64"}, [&](const char* name) {
        const ptx::Type& type = *ptx::Type::Named(name);
        const auto is_nan = [&](absl::string_view bytes) {
          uint64_t raw = 0;
          bytes.copy(reinterpret_cast<char*>(&raw), type.bytes(),
                     offset - offset % type.bytes());
          return std::isnan(ptx::Decode(type, raw));
        };
        return is_nan(a) && is_nan(b);
      });
}

// The interpreter starts each kernel from a copy of the real device's memory.
class ComparingDevice final : public Device {
 public:
  explicit ComparingDevice(std::unique_ptr<Device> real)
      : real_(std::move(real)) {}

  // The executor has one block of memory at a time.
  absl::StatusOr<DeviceAddress> Allocate(int64_t bytes) override {
    HLO_ASSIGN_OR_RETURN(copy_, interpreter_.Allocate(bytes));
    HLO_ASSIGN_OR_RETURN(base_, real_->Allocate(bytes));
    return base_;
  }
  absl::Status Free(DeviceAddress address) override {
    used_ = 0;
    HLO_RETURN_IF_ERROR(interpreter_.Free(copy_));
    return real_->Free(address);
  }

  absl::Status Upload(DeviceAddress to, const void* from,
                      int64_t bytes) override {
    return real_->Upload(to, from, bytes);
  }
  absl::Status Download(void* to, DeviceAddress from, int64_t bytes) override {
    return real_->Download(to, from, bytes);
  }
  absl::Status Copy(DeviceAddress to, DeviceAddress from,
                    int64_t bytes) override {
    return real_->Copy(to, from, bytes);
  }
  // A program first fills all the memory that it will use.
  absl::Status Fill(DeviceAddress to, uint8_t value, int64_t bytes) override {
    used_ = std::max(used_, static_cast<int64_t>(to - base_) + bytes);
    return real_->Fill(to, value, bytes);
  }

  absl::StatusOr<Library> Load(const std::string& image) override {
    HLO_ASSIGN_OR_RETURN(Library library, real_->Load(image));
    HLO_ASSIGN_OR_RETURN(interpreted_[library], interpreter_.Load(image));
    return library;
  }
  absl::Status Unload(Library library) override {
    HLO_RETURN_IF_ERROR(
        interpreter_.Unload(interpreted_.extract(library).mapped()));
    return real_->Unload(library);
  }

  absl::Status Run(Library library, const Kernel& kernel,
                   absl::Span<const DeviceAddress> buffers) override {
    HLO_ASSIGN_OR_RETURN(
        const ptx::Kernel* loaded,
        InterpretedDevice::Find(interpreted_.at(library), kernel));
    if (!loaded->is_exact) return real_->Run(library, kernel, buffers);
    std::string real(used_, '\0');
    std::string emulated = real;
    std::vector<DeviceAddress> copies;
    for (const DeviceAddress buffer : buffers)
      copies.push_back(buffer - base_ + copy_);
    HLO_RETURN_IF_ERROR(real_->Download(real.data(), base_, used_));
    HLO_RETURN_IF_ERROR(interpreter_.Upload(copy_, real.data(), used_));
    HLO_RETURN_IF_ERROR(
        interpreter_.Run(interpreted_.at(library), kernel, copies));
    HLO_RETURN_IF_ERROR(real_->Run(library, kernel, buffers));
    HLO_RETURN_IF_ERROR(real_->Download(real.data(), base_, used_));
    HLO_RETURN_IF_ERROR(interpreter_.Download(emulated.data(), copy_, used_));
    for (int64_t i = 0; i < used_; ++i) {
      if (real[i] == emulated[i] || IsInNans(real, emulated, i)) continue;
      return absl::DataLossError(absl::StrCat(
          "the GPU and the PTX interpreter differ after %", kernel.code->name,
          ", first at byte ", i, " of the program's memory"));
    }
    return absl::OkStatus();
  }

 private:
  std::unique_ptr<Device> real_;
  InterpretedDevice interpreter_;
  std::map<Library, Library> interpreted_;
  DeviceAddress base_ = 0;
  DeviceAddress copy_ = 0;
  int64_t used_ = 0;
};

}  // namespace

absl::StatusOr<Backend> OpenPtxBackend() {
  HLO_ASSIGN_OR_RETURN(const Nvrtc nvrtc,
                       Nvrtc::LoadFor(kEmulatedArchitecture));
  return Backend{std::make_unique<InterpretedDevice>(),
                 [=](const std::string& source) {
                   return nvrtc.CompileToPtx(source, kEmulatedArchitecture,
                                             /*fuses=*/true);
                 },
                 absl::StrCat("emulated sm_", kEmulatedArchitecture, ", ",
                              nvrtc.version()),
                 kTimeOfAnInterpretedStep,
                 kTimeOfAnInterpretedStep,
                 /*is_emulated=*/true};
}

Backend BesideInterpreter(Backend real) {
  return {std::make_unique<ComparingDevice>(std::move(real.device)),
          std::move(real.compiler),
          real.description + ", beside the PTX interpreter",
          kTimeOfAnInterpretedStep, real.time_of_a_lone_step};
}

}  // namespace hlofuzz::gpu
