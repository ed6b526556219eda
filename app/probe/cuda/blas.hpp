#pragma once

#include "runtime.hpp"

struct cublasLtContext;

namespace probe {

/// The number formats of a matrix multiplication's inputs and output.
struct Format {
  Type in, out;
  bool tf32 = false;
  double tolerance = 0;  ///< the largest error allowed in an element, relative to the magnitude of its terms

  /// Looks up fp64, fp32, tf32, fp16, bf16 or fp8. Throws Skip if the GPU has no hardware support for the format.
  [[nodiscard]] static Format on(int gpu, const std::string& name);
};

/// cuBLASLt on one GPU. The library is loaded at run time, and the constructor throws Skip if it is missing.
class Blas {
 public:
  class Plan;

  explicit Blas(int gpu);

  /// Selects the kernel that cuBLASLt's heuristic ranks first for this shape, as frameworks do.
  [[nodiscard]] std::shared_ptr<const Plan> plan(const Product& shape, const Format& format) const;
  void queue(const Plan& plan, const Product& product) const;
  /// Checks a few hundred scattered elements of the result, and throws if any is wrong.
  void verify(const Product& product, const Format& format) const;

  [[nodiscard]] static std::string version();

 private:
  int gpu_;
  Buffer workspace_;
  std::shared_ptr<cublasLtContext> handle_;
};

[[nodiscard]] Effort effort_of(const Product& product);

}  // namespace probe
