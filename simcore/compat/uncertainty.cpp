#include "simcore/compat/uncertainty.hpp"

#include "simcore/reports/studies/uncertainty_text.hpp"

namespace rackcast {

void add_uncertainty(Comparison& comparison, int draws, const Plan& plan, const Trace& trace, const Catalog& base,
                     Simulator& simulator, const Progress& progress) {
  attach_uncertainty(comparison, assess_uncertainty(comparison, draws, plan, trace, base, simulator, progress));
}

std::string Scenarios::name_of(Input input) { return input_label(input); }

std::string Scenarios::describe(const Shift& shift) const {
  return shifted_value_text(shift.input, value_of(shift), shift.spreads > 0);
}

Comparison Scenarios::shifted(const Shift& shift, Simulator& simulator) const {
  Comparison result = evaluate_shift(shift, simulator);
  narrate(result);
  return result;
}

Comparison Scenarios::drawn(int draw, Simulator& simulator) const {
  Comparison result = evaluate_sample(draw, simulator);
  narrate(result);
  return result;
}

}  // namespace rackcast
