#include <iostream>

#include "app/probe/cuda/works.hpp"
#include "app/probe/measure.hpp"
#include "tests/support/catch.hpp"

// Each of these needs a GPU, and reports itself as skipped without one. They are small enough for compute-sanitizer.
namespace probe {
namespace {

std::unique_ptr<Gpus> gpus_or_skip() {
  try {
    return open_gpus();
  } catch (const Skip& skip) {
    std::cout << "SKIPPED: " << skip.what() << '\n';
    return nullptr;
  }
}

}  // namespace

TEST_CASE("on a GPU, every test gives a result that verifies") {
  const auto gpus = gpus_or_skip();
  if (!gpus) return;
  // A copy to itself and a ring of one run the code for several GPUs where there is only one.
  const int last = gpus->list().back().index;
  std::vector<Task> tasks{{"launch"},
                          {"memory", "copy", kMiB},
                          {"memory", "read", kMiB},
                          {"transfer", "to-gpu", kMiB},
                          {"transfer", "from-gpu", kMiB},
                          {"arithmetic", "fp32"},
                          {"arithmetic", "fp64"},
                          {"block", "fp16", 256},
                          {"block", "bf16", 256},
                          {"peer", "", kMiB, 0, {last}},
                          {"all-reduce", "", kMiB, 0, last > 0 ? std::vector{last} : std::vector<int>{}}};
  for (const char* format : {"fp64", "fp32", "tf32", "fp16", "bf16", "fp8"}) tasks.push_back({"matmul", format, 512});
  for (const Task& task : tasks) {
    const Measurement result = measure(*gpus, task, {1e-6, 1e-6, 1e-6});
    if (!result.ok()) WARN(task.test << ' ' << task.variant << ": " << result.reason);
    CHECK(result.status != Measurement::Status::kFailed);
  }
}

TEST_CASE("on a GPU, work that never ran does not verify") {
  const auto gpus = gpus_or_skip();
  if (!gpus) return;
  for (const Task& task : std::vector<Task>{{"memory", "copy", kMiB},
                                            {"transfer", "to-gpu", kMiB},
                                            {"transfer", "from-gpu", kMiB},
                                            {"arithmetic", "fp32"},
                                            {"block", "fp16", 256},
                                            {"peer", "", kMiB, 0, {0}}}) {
    const auto work = gpus->prepare(task);
    CHECK_THROWS(work->verify());
  }
}

TEST_CASE("on a GPU, a product that is 5% off is caught, and more memory than is free is refused") {
  const auto gpus = gpus_or_skip();
  if (!gpus) return;
  constexpr std::size_t kValues = 256UL * 256;
  const Blas blas(0);
  const Format format = Format::on(0, "fp16");
  const Buffer in(0, 4 * kValues);
  const Buffer out(0, 2 * kValues);
  kernel::fill_random(format.in, in.data(), 2 * kValues, 1);
  Product product{format.in, format.out, 256, 256, 256, 1, 1, in.data(), in.data() + 2 * kValues, out.data()};
  blas.queue(*blas.plan(product, format), product);
  CHECK_NOTHROW(blas.verify(product, format));
  product.scale = 1.05;
  CHECK_THROWS(blas.verify(product, format));
  CHECK_THROWS_AS(Buffer(0, static_cast<std::size_t>(gpus->list().front().memory_bytes)), Skip);
}

}  // namespace probe
