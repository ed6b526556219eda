#include "measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

namespace probe {
namespace {

constexpr std::size_t kMostSamples = 500;
constexpr double kMostRepeats = 20000;

double timed(Work& work, int repeats) {
  const double seconds = work.run(repeats);
  if (!std::isfinite(seconds) || seconds <= 0) throw std::runtime_error("the timer gave no valid time");
  return seconds;
}

}  // namespace

void Work::rest(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

Effort Measurement::total() const {
  Effort sum;
  for (const Effort& effort : efforts) sum = {sum.flops + effort.flops, sum.bytes + effort.bytes};
  return sum;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Timing summarise(const std::vector<double>& seconds, double noise_target) {
  constexpr double kToNormalDeviation = 1.4826;
  constexpr double kMedianOverMeanError = 1.2533;
  const double middle = median(seconds);
  std::vector<double> deviations = seconds;
  for (double& deviation : deviations) deviation = std::abs(deviation - middle);
  const double spread = kToNormalDeviation * median(deviations) / middle;
  const double error = kMedianOverMeanError * spread / std::sqrt(static_cast<double>(seconds.size()));
  return {middle, spread, seconds.size(), error <= noise_target};
}

int warm_up(Work& work, const Pace& pace) {
  timed(work, 1);  // the first run loads code and touches memory, so its time is discarded
  int repeats = 1;
  double spent = 0;
  for (std::size_t round = 0; round < kMostSamples && (round == 0 || spent < pace.warm_up_s); ++round) {
    const double seconds = timed(work, repeats);
    work.rest(pace.rest_ratio * seconds);
    spent += seconds;
    repeats = static_cast<int>(std::clamp(std::ceil(repeats * pace.sample_s / seconds), 1.0, kMostRepeats));
  }
  return repeats;
}

Timing time_work(Work& work, const Pace& pace) {
  constexpr std::size_t kLeastOverBudget = 3;
  const int repeats = warm_up(work, pace);
  std::vector<double> samples;
  for (double spent = 0;;) {
    const double seconds = timed(work, repeats);
    work.rest(pace.rest_ratio * seconds);
    spent += seconds;
    samples.push_back(seconds / repeats);
    const Timing timing = summarise(samples, pace.noise_target);
    const bool exhausted = spent >= pace.budget_s || samples.size() >= kMostSamples;
    if (timing.settled && samples.size() >= pace.least_samples) return timing;
    if (exhausted && samples.size() >= kLeastOverBudget) return timing;
  }
}

Measurement not_measured(const Task& task) {
  try {
    throw;
  } catch (const Skip& skip) {
    return {task, Measurement::Status::kSkipped, skip.what()};
  } catch (const std::bad_alloc&) {
    return {task, Measurement::Status::kSkipped, "too little host memory is free"};
  } catch (const std::exception& error) {
    return {task, Measurement::Status::kFailed, error.what()};
  }
}

Measurement measure(Device& device, const Task& task, const Pace& pace) {
  try {
    const std::unique_ptr<Work> work = device.prepare(task);
    const Timing timing = time_work(*work, pace);
    work->verify();
    return {task, Measurement::Status::kOk, "", work->efforts(), timing};
  } catch (const std::exception&) {
    return not_measured(task);
  }
}

}  // namespace probe
