#include "simcore/reports/search_report.hpp"

#include "hardware_db/support/text.hpp"

namespace rackcast {

TextTable front_table(const Comparison& comparison) {
  TextTable table{"Pareto-optimal designs, with costs in " + comparison.currency,
                  {"Design", "TCO", "Capital cost", "P95 wait", "Throughput", "kW", "Limited by"},
                  "lrrrrrl"};
  for (const CandidateResult& c : comparison.candidates) {
    table.rows.push_back({c.name, grouped(c.tco.amount()), grouped(c.capex.amount()),
                          in_words(Seconds(c.wait_s.value_or(WaitSummary{}).p95)),
                          grouped(c.capacity_reference_gpu_hours), grouped(c.max_it_kw, 1),
                          c.found.value_or(Found{}).binding_limit});
  }
  return table;
}

}  // namespace rackcast
