#include <cstdlib>

#include "library.hpp"
#include "works.hpp"

// NCCL is not part of the CUDA toolkit, so its header may be missing. These calls and codes are stable since NCCL 2.0.
namespace probe {
namespace {

constexpr int kFloat32 = 7, kSum = 0;

const Library& library() {
  static const Library loaded("libnccl.so.2");
  return loaded;
}

void check_nccl(int code) {
  if (code != 0)
    throw std::runtime_error(std::string("NCCL: ") + library().need<const char*(int)>("ncclGetErrorString")(code));
}

/// Timed on the first GPU, which cannot finish before the others have sent their share.
class AllReduce : public GpuWork {
 public:
  AllReduce(std::vector<int> gpus, std::vector<std::shared_ptr<void>> communicators, std::size_t bytes)
      : GpuWork(gpus.front()),
        gpus_(std::move(gpus)),
        communicators_(std::move(communicators)),
        count_(bytes / sizeof(float)) {
    for (const int rank : gpus_) {
      out_.emplace_back(rank, bytes);
      kernel::fill_multiples(in_.emplace_back(rank, bytes).data<float>(), count_, static_cast<int>(out_.size()));
    }
  }

  [[nodiscard]] std::vector<Effort> efforts() const override {
    return {{0, static_cast<double>(count_ * sizeof(float))}};
  }

  double run(int repeats) override {
    const double seconds = GpuWork::run(repeats);
    for (const int rank : gpus_) {
      check(cudaSetDevice(rank));
      check(cudaDeviceSynchronize());
    }
    return seconds;
  }

  void verify() override {
    const auto ranks = static_cast<int>(gpus_.size());
    for (std::size_t rank = 0; rank < gpus_.size(); ++rank) {
      const Tally wrong(gpus_[rank]);
      kernel::count_other_multiples(out_[rank].data<float>(), count_, ranks * (ranks + 1) / 2, wrong.data());
      if (wrong.read() != 0) throw std::runtime_error("the sum is wrong on GPU " + std::to_string(gpus_[rank]));
    }
  }

 private:
  void queue() override {
    static auto* const start = library().need<int()>("ncclGroupStart");
    static auto* const end = library().need<int()>("ncclGroupEnd");
    static auto* const reduce =
        library().need<int(const void*, void*, std::size_t, int, int, void*, cudaStream_t)>("ncclAllReduce");
    check_nccl(start());
    for (std::size_t rank = 0; rank < gpus_.size(); ++rank) {
      check(cudaSetDevice(gpus_[rank]));
      check_nccl(
          reduce(in_[rank].data(), out_[rank].data(), count_, kFloat32, kSum, communicators_[rank].get(), nullptr));
    }
    check_nccl(end());
    check(cudaSetDevice(gpu()));
  }

  std::vector<int> gpus_;
  std::vector<std::shared_ptr<void>> communicators_;
  std::size_t count_;
  std::vector<Buffer> in_, out_;
};

}  // namespace

Nccl::Nccl(std::vector<int> gpus) : gpus_(std::move(gpus)) {
  // NCCL opens sockets among its ranks to start up. They are all in this process, so loopback is enough.
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  setenv("NCCL_IB_DISABLE", "1", 1);
  auto* const destroy = library().need<int(void*)>("ncclCommDestroy");
  std::vector<void*> made(gpus_.size());
  check_nccl(library().need<int(void**, int, const int*)>("ncclCommInitAll")(
      made.data(), static_cast<int>(gpus_.size()), gpus_.data()));
  for (void* communicator : made) communicators_.emplace_back(communicator, destroy);
}

std::unique_ptr<Work> Nccl::all_reduce_work(std::size_t bytes) const {
  return std::make_unique<AllReduce>(gpus_, communicators_, bytes);
}

std::string Nccl::version() {
  int code = 0;
  check_nccl(library().need<int(int*)>("ncclGetVersion")(&code));
  const int major = code < 20000 ? 1000 : 10000;  // the version encoding changed in 2.9
  return std::to_string(code / major) + "." + std::to_string(code % major / 100) + "." + std::to_string(code % 100);
}

}  // namespace probe
