#include "blas.hpp"

#include <cublasLt.h>

#include <cmath>

#include "library.hpp"

// Looks a function up once, with the type that the header gives it.
#define LT(name)                                                         \
  ([] {                                                                  \
    static auto* const function = library().need<decltype(name)>(#name); \
    return function;                                                     \
  }())

namespace probe {
namespace {

constexpr std::size_t kWorkspace = 32 * kMiB;  // what NVIDIA advises for Hopper

const Library& library() {
  static const Library loaded("libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR));
  return loaded;
}

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH)
    throw Skip("this cuBLASLt does not support this matrix multiplication on this GPU");
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw Skip("too little GPU memory is free");
  throw std::runtime_error(std::string("cuBLASLt: ") + LT(cublasLtGetStatusString)(status));
}

cudaDataType cuda_type(Type type) {
  switch (type) {
    case Type::kFp64: return CUDA_R_64F;
    case Type::kFp32: return CUDA_R_32F;
    case Type::kFp16: return CUDA_R_16F;
    case Type::kBf16: return CUDA_R_16BF;
    default: return CUDA_R_8F_E4M3;
  }
}

template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

Owned<cublasLtMatrixLayout_t> layout_of(Type type, std::int64_t rows, std::int64_t columns, std::int64_t batch) {
  cublasLtMatrixLayout_t layout = nullptr;
  check(LT(cublasLtMatrixLayoutCreate)(&layout, cuda_type(type), static_cast<std::uint64_t>(rows),
                                       static_cast<std::uint64_t>(columns), rows));
  Owned<cublasLtMatrixLayout_t> owned(layout, LT(cublasLtMatrixLayoutDestroy));
  const auto count = static_cast<std::int32_t>(batch);
  const std::int64_t stride = rows * columns;
  auto* const set = LT(cublasLtMatrixLayoutSetAttribute);
  check(set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
  check(set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
  return owned;
}

}  // namespace

class Blas::Plan {
 public:
  Owned<cublasLtMatmulDesc_t> operation;
  Owned<cublasLtMatrixLayout_t> left, right, result;
  cublasLtMatmulHeuristicResult_t choice{};
};

Format Format::on(int gpu, const std::string& name) {
  static const std::map<std::string, std::pair<Format, int>> formats{
      {"fp64", {{Type::kFp64, Type::kFp64, false, 1e-11}, 0}}, {"fp32", {{Type::kFp32, Type::kFp32, false, 1e-4}, 0}},
      {"tf32", {{Type::kFp32, Type::kFp32, true, 5e-3}, 80}},  {"fp16", {{Type::kFp16, Type::kFp16, false, 5e-3}, 70}},
      {"bf16", {{Type::kBf16, Type::kBf16, false, 2e-2}, 80}}, {"fp8", {{Type::kFp8, Type::kBf16, false, 3e-2}, 89}}};
  const auto& [format, least] = formats.at(name);
  if (10 * attribute(gpu, cudaDevAttrComputeCapabilityMajor) + attribute(gpu, cudaDevAttrComputeCapabilityMinor) <
      least)
    throw Skip("this GPU has no " + name);
  return format;
}

Blas::Blas(int gpu) : gpu_(gpu), workspace_(gpu, kWorkspace) {
  cublasLtHandle_t handle = nullptr;
  check(LT(cublasLtCreate)(&handle));
  handle_.reset(handle, LT(cublasLtDestroy));
}

std::shared_ptr<const Blas::Plan> Blas::plan(const Product& shape, const Format& format) const {
  const bool fp64 = format.in == Type::kFp64;
  const cublasComputeType_t narrow = format.tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  auto plan = std::make_shared<Plan>();
  cublasLtMatmulDesc_t operation = nullptr;
  check(LT(cublasLtMatmulDescCreate)(&operation, fp64 ? CUBLAS_COMPUTE_64F : narrow, fp64 ? CUDA_R_64F : CUDA_R_32F));
  plan->operation.reset(operation, LT(cublasLtMatmulDescDestroy));
  const cublasOperation_t transposed = CUBLAS_OP_T;
  check(LT(cublasLtMatmulDescSetAttribute)(operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed));
  plan->left = layout_of(shape.in, shape.k, shape.m, shape.batch);
  plan->right = layout_of(shape.in, shape.k, shape.n, shape.batch);
  plan->result = layout_of(shape.out, shape.m, shape.n, shape.batch);

  cublasLtMatmulPreference_t preference = nullptr;
  check(LT(cublasLtMatmulPreferenceCreate)(&preference));
  const Owned<cublasLtMatmulPreference_t> owned(preference, LT(cublasLtMatmulPreferenceDestroy));
  check(LT(cublasLtMatmulPreferenceSetAttribute)(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &kWorkspace,
                                                 sizeof kWorkspace));
  int found = 0;
  check(LT(cublasLtMatmulAlgoGetHeuristic)(handle_.get(), operation, plan->left.get(), plan->right.get(),
                                           plan->result.get(), plan->result.get(), preference, 1, &plan->choice,
                                           &found));
  if (found == 0) check(CUBLAS_STATUS_NOT_SUPPORTED);
  return plan;
}

void Blas::queue(const Plan& plan, const Product& product) const {
  const auto narrow_scale = static_cast<float>(product.scale);
  const void* scale = product.in == Type::kFp64 ? static_cast<const void*>(&product.scale) : &narrow_scale;
  const double zero = 0;  // all bits clear, so also a float's zero
  check(LT(cublasLtMatmul)(handle_.get(), plan.operation.get(), scale, product.left, plan.left.get(), product.right,
                           plan.right.get(), &zero, product.result, plan.result.get(), product.result,
                           plan.result.get(), &plan.choice.algo, workspace_.data(), kWorkspace, nullptr));
}

void Blas::verify(const Product& product, const Format& format) const {
  constexpr int kElements = 512;
  const Buffer errors(gpu_, kElements * sizeof(double));
  kernel::product_errors(product, kElements, errors.data<double>());
  for (const double error : download(gpu_, Type::kFp64, errors.data(), kElements)) {
    if (std::isnan(error) || error > format.tolerance)
      throw std::runtime_error("the product is wrong: an element is off by " + std::to_string(error) + " of its size");
  }
}

std::string Blas::version() {
  const std::size_t number = LT(cublasLtGetVersion)();
  return std::to_string(number / 10000) + "." + std::to_string(number / 100 % 100) + "." + std::to_string(number % 100);
}

Effort effort_of(const Product& p) {
  const auto inputs = static_cast<std::size_t>((p.m + p.n) * p.k * p.batch);
  const auto outputs = static_cast<std::size_t>(p.m * p.n * p.batch);
  return {2 * static_cast<double>(outputs) * static_cast<double>(p.k),
          static_cast<double>(inputs * size_of(p.in) + outputs * size_of(p.out))};
}

}  // namespace probe
