#pragma once

#include "runtime.hpp"

struct cublasLtContext;

namespace probe {

/// A number format by its name: fp64, fp32, tf32, fp16, bf16 or fp8.
struct Format {
  Type in, out;
  bool tf32 = false;
  double tolerance = 0;  ///< of an element's error, over the size of its terms

  /// Throws Skip where the GPU has no hardware for it.
  [[nodiscard]] static Format on(int gpu, const std::string& name);
};

/// cuBLASLt on one GPU, loaded at run time. Throws Skip where it is absent.
class Blas {
 public:
  class Plan;

  explicit Blas(int gpu);

  /// The library's first choice of kernel for this shape, which is what frameworks use.
  [[nodiscard]] std::shared_ptr<const Plan> plan(const Product& shape, const Format& format) const;
  void queue(const Plan& plan, const Product& product) const;
  /// Throws if any of a few hundred scattered elements is wrong.
  void verify(const Product& product, const Format& format) const;

  [[nodiscard]] static std::string version();

 private:
  int gpu_;
  Buffer workspace_;
  std::shared_ptr<cublasLtContext> handle_;
};

[[nodiscard]] Effort effort_of(const Product& product);

}  // namespace probe
