#include "workloads/synthesis/grown_traces.hpp"

#include <cmath>

#include "hardware_db/support/input_error.hpp"
#include "workloads/synthesis/resample.hpp"

namespace rackcast {

double growth_factor(double growth, int year) { return std::pow(1 + growth, year - 1); }

GrownTraces::GrownTraces(const Trace& today, double growth, int years, int seed) : seed_(seed) {
  double jobs = 0;
  for (int year = 2; year <= years && growth != 0; ++year) {
    const double factor = growth_factor(growth, year);
    jobs += factor * static_cast<double>(today.jobs.size());
    if (jobs > kMostKeptJobs) return;
    try {
      by_factor_[factor] = std::make_shared<const Trace>(resampled(today, factor, seed));
    } catch (const InputError&) {
      return;  // the evaluation that needs this year reports the error
    }
  }
}

std::shared_ptr<const Trace> GrownTraces::find(double factor, int seed) const {
  const auto found = by_factor_.find(factor);
  return seed == seed_ && found != by_factor_.end() ? found->second : nullptr;
}

}  // namespace rackcast
