#include "simcore/reports/search_report.hpp"

#include "hardware_db/support/text.hpp"
#include "simcore/reports/fleet_report.hpp"

namespace rackcast {

TextTable front_table(const Comparison& comparison) {
  TextTable table{"Pareto-optimal designs, with costs in " + comparison.currency,
                  {"Design", "TCO", "Capital cost", "Worst P95 wait", "Throughput", "kW", "Limited by", "Bottleneck",
                   "Purchase cost", "Running cost", "Cloud cost"},
                  "lrrrrrllrrr"};
  for (const CandidateResult& c : comparison.candidates) {
    const YearResult* tightest = tightest_year(c);
    table.rows.push_back(
        {c.name, grouped(c.tco.amount()), grouped(c.capex.amount()), worst_wait_text(c),
         grouped(c.capacity_reference_gpu_hours), grouped(c.max_it_kw, 1), c.found.value_or(Found{}).binding_limit,
         bottleneck_name(tightest == nullptr ? c.bottleneck : tightest->bottleneck), grouped(c.purchase_cost.amount()),
         grouped(c.running_cost.amount()), grouped(c.cloud_spend.amount())});
  }
  return table;
}

}  // namespace rackcast
