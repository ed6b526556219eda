#include <algorithm>
#include <cmath>

#include "works.hpp"

namespace probe {
namespace {

class Launch : public GpuWork {
 public:
  using GpuWork::GpuWork;

  [[nodiscard]] std::vector<Effort> efforts() const override { return {{}}; }
  void verify() override { check(cudaDeviceSynchronize()); }

 private:
  void queue() override { kernel::nothing(); }
};

/// Measures the peak rate of the CUDA cores. A matmul cannot, because even FP64 runs on tensor cores where they exist.
class Arithmetic : public GpuWork {
 public:
  Arithmetic(int gpu, Type type)
      : GpuWork(gpu),
        type_(type),
        blocks_(32 * attribute(gpu, cudaDevAttrMultiProcessorCount)),
        count_(static_cast<std::size_t>(blocks_) * kernel::kBlockThreads * kernel::kChains),
        in_(gpu, count_ * size_of(type)),
        out_(gpu, count_ * size_of(type)) {
    kernel::fill_random(type, in_.data(), count_, 1);
  }

  [[nodiscard]] std::vector<Effort> efforts() const override {
    return {
        {2.0 * kernel::kChainLength * static_cast<double>(count_), static_cast<double>(2 * count_ * size_of(type_))}};
  }
  void verify() override {
    const std::vector<double> in = download(gpu(), type_, in_.data(), count_);
    const std::vector<double> out = download(gpu(), type_, out_.data(), count_);
    const double factor = kernel::kChainFactor;
    const double power = std::pow(factor, kernel::kChainLength);
    for (std::size_t i = 0; i < count_; ++i) {
      const double error = std::abs(out[i] - in[i] * power - (1 - power) / (1 - factor));
      if (std::isnan(error) || error > (type_ == Type::kFp64 ? 1e-10 : 1e-3))
        throw std::runtime_error("the result is wrong");
    }
  }

 private:
  void queue() override { kernel::multiply_add(type_, in_.data(), out_.data(), blocks_); }

  Type type_;
  int blocks_;
  std::size_t count_;
  Buffer in_, out_;
};

/// Measures matrix multiplication. Small sizes rotate through many sets of matrices, so that the inputs are never
/// cached.
class Matmul : public GpuWork {
 public:
  Matmul(int gpu, const Blas& blas, const Format& format, std::int64_t order)
      : GpuWork(gpu),
        blas_(blas),
        format_(format),
        values_(static_cast<std::size_t>(order * order)),
        sets_(beyond_cache(gpu) / (2 * values_ * size_of(format.in)) + 1),
        inputs_(gpu, 2 * sets_ * values_ * size_of(format.in)),
        outputs_(gpu, sets_ * values_ * size_of(format.out)),
        product_{format.in, format.out, order, order, order, 1, 1},
        plan_(blas.plan(product_, format)) {
    kernel::fill_random(format.in, inputs_.data(), 2 * sets_ * values_, 2);
  }

  [[nodiscard]] std::vector<Effort> efforts() const override { return {effort_of(product_)}; }
  void verify() override { blas_.verify(product_, format_); }

 private:
  void queue() override {
    const std::size_t set = turn_++ % sets_;
    const std::size_t input = values_ * size_of(format_.in);
    product_.left = inputs_.data() + 2 * set * input;
    product_.right = inputs_.data() + (2 * set + 1) * input;
    product_.result = outputs_.data() + set * values_ * size_of(format_.out);
    blas_.queue(*plan_, product_);
  }

  const Blas& blas_;
  Format format_;
  std::size_t values_, sets_, turn_ = 0;
  Buffer inputs_, outputs_;
  Product product_;
  std::shared_ptr<const Blas::Plan> plan_;
};

}  // namespace

std::unique_ptr<Work> launch_work(int gpu) { return std::make_unique<Launch>(gpu); }

std::unique_ptr<Work> arithmetic_work(int gpu, const Format& format) {
  return std::make_unique<Arithmetic>(gpu, format.in);
}

std::unique_ptr<Work> matmul_work(int gpu, const Blas& blas, const Format& format, std::int64_t order) {
  return std::make_unique<Matmul>(gpu, blas, format, order);
}

}  // namespace probe
