#include <cmath>
#include <functional>

#include "works.hpp"

namespace probe {
namespace {

constexpr std::int64_t kSequence = 1024, kSequences = 8, kHead = 128;

/// The kernels of a Llama-style block with unfused attention, each feeding the next. Heads are taken as they lie in
/// memory and no mask is applied, which changes the values but not the work.
class Block : public GpuWork {
 public:
  Block(int gpu, const Blas& blas, const Format& format, std::int64_t width)
      : GpuWork(gpu), blas_(blas), format_(format) {
    const std::int64_t tokens = kSequence * kSequences;
    const std::int64_t heads = kSequences * width / kHead;
    const std::int64_t inner = width * 7 / 2;
    const auto linear = [&](const char* in, std::int64_t from, std::int64_t to) {
      return product(random(from * to), in, to, tokens, from, 1);
    };
    const char* input = random(tokens * width);
    const char* queries = linear(rows(false, input, tokens, width), width, 3 * width);
    const char* keys = queries + bytes(tokens * width);
    const char* values = keys + bytes(tokens * width);
    const char* scores = product(keys, queries, kSequence, kSequence, kHead, heads);
    const char* weights = rows(true, scores, heads * kSequence, kSequence);
    const char* attended = product(values, weights, kHead, kSequence, kSequence, heads);
    const char* residual = pairs(false, input, linear(attended, width, width), tokens * width);
    const char* gates = linear(rows(false, residual, tokens, width), width, 2 * inner);
    const char* gated = pairs(true, gates, gates + bytes(tokens * inner), tokens * inner);
    pairs(false, residual, linear(gated, inner, width), tokens * width);
  }

  [[nodiscard]] std::vector<Effort> efforts() const override { return efforts_; }
  void verify() override {
    for (const auto& check_step : checks_) check_step();
  }

 private:
  void queue() override {
    for (const auto& step : steps_) step();
  }

  [[nodiscard]] std::size_t bytes(std::int64_t count) const {
    return static_cast<std::size_t>(count) * size_of(format_.in);
  }
  char* allocate(std::int64_t count) { return buffers_.emplace_back(gpu(), bytes(count)).data(); }
  const char* random(std::int64_t count) {
    char* values = allocate(count);
    kernel::fill_random(format_.in, values, static_cast<std::size_t>(count),
                        static_cast<std::uint32_t>(buffers_.size()));
    return values;
  }
  [[nodiscard]] std::vector<double> last(const char* values, std::int64_t count, std::int64_t wanted) const {
    return download(gpu(), format_.in, values + bytes(count - wanted), static_cast<std::size_t>(wanted));
  }
  static void expect(double found, double due) {
    if (std::isnan(found) || std::abs(found - due) > 0.01 * std::abs(due) + 1e-6)
      throw std::runtime_error("a kernel's result is wrong");
  }

  const char* product(const char* left, const char* right, std::int64_t m, std::int64_t n, std::int64_t k,
                      std::int64_t batch) {
    char* out = allocate(m * n * batch);
    const Product step{format_.in, format_.out, m,  n, k, batch, 1 / std::sqrt(static_cast<double>(k)),
                       left,       right,       out};
    efforts_.push_back(effort_of(step));
    steps_.emplace_back([this, step, plan = blas_.plan(step, format_)] { blas_.queue(*plan, step); });
    checks_.emplace_back([this, step] { blas_.verify(step, format_); });
    return out;
  }

  const char* rows(bool softmax, const char* in, std::int64_t count, std::int64_t width) {
    char* out = allocate(count * width);
    efforts_.push_back({0, static_cast<double>(2 * bytes(count * width))});
    steps_.emplace_back([type = format_.in, softmax, in, out, count, width] {
      (softmax ? kernel::softmax : kernel::rms_norm)(type, in, out, static_cast<std::size_t>(count),
                                                     static_cast<int>(width));
    });
    checks_.emplace_back([this, softmax, in, out, count, width] {
      const std::vector<double> row = last(in, count * width, width);
      const std::vector<double> found = last(out, count * width, width);
      double sum = 0;
      for (const double value : row) sum += softmax ? std::exp(value) : value * value / static_cast<double>(width);
      for (std::size_t i = 0; i < row.size(); ++i)
        expect(found[i], softmax ? std::exp(row[i]) / sum : row[i] / std::sqrt(sum));
    });
    return out;
  }

  const char* pairs(bool gate, const char* left, const char* right, std::int64_t count) {
    char* out = allocate(count);
    efforts_.push_back({0, static_cast<double>(3 * bytes(count))});
    steps_.emplace_back([type = format_.in, gate, left, right, out, count] {
      (gate ? kernel::gate : kernel::add)(type, left, right, out, static_cast<std::size_t>(count));
    });
    checks_.emplace_back([this, gate, left, right, out, count] {
      const std::vector<double> a = last(left, count, kSequence);
      const std::vector<double> b = last(right, count, kSequence);
      const std::vector<double> found = last(out, count, kSequence);
      for (std::size_t i = 0; i < a.size(); ++i)
        expect(found[i], gate ? a[i] * b[i] / (1 + std::exp(-a[i])) : a[i] + b[i]);
    });
    return out;
  }

  const Blas& blas_;
  Format format_;
  std::vector<Buffer> buffers_;
  std::vector<Effort> efforts_;
  std::vector<std::function<void()>> steps_, checks_;
};

}  // namespace

std::unique_ptr<Work> block_work(int gpu, const Blas& blas, const Format& format, std::int64_t width) {
  return std::make_unique<Block>(gpu, blas, format, width);
}

}  // namespace probe
