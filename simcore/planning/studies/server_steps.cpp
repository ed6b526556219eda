#include "simcore/planning/studies/server_steps.hpp"

#include <algorithm>
#include <bit>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/starter.hpp"

namespace rackcast {
namespace {

Candidate design_for_today(Plan plan, const Audit& audit, const std::string& gpu, const Catalog& catalog) {
  plan.workload.growth = 0;
  return rough_design(plan, audit, gpu, catalog);
}

int gpus_in_first_group(const Candidate& design) {
  return design.cluster.nodes.front().count * design.cluster.nodes.front().gpus_per_node;
}

bool owns_hardware(const Plan& plan) {
  return plan.existing || std::ranges::any_of(plan.candidates, [](const Candidate& candidate) {
           return std::ranges::any_of(candidate.cluster.nodes, &NodeGroupSpec::owned);
         });
}

}  // namespace

std::string gpu_for_one_server(const Plan& plan, const Audit& audit, const std::string& gpu, const Catalog& catalog) {
  const Gpu& module = catalog.gpus.at(gpu);
  if (module.is_card || owns_hardware(plan)) return gpu;
  const std::vector<std::string> current = current_gpus();
  const auto order = [&](const Gpu& card) {
    return std::pair(std::ranges::count(current, card.id) == 0, card.vram_gb.value());
  };
  const Gpu* card = nullptr;
  for (const Gpu& other : catalog.gpus.records) {
    const bool is_variant = split_once(other.id, '-').first == split_once(module.id, '-').first;
    if (!is_variant || !other.is_card || other.vram_gb.value() < module.vram_gb.value()) continue;
    if (card == nullptr || order(other) < order(*card)) card = &other;
  }
  constexpr int kMostCards = 2;  // a card is slower than a module, so the work of one module may need two
  return card != nullptr && gpus_in_first_group(design_for_today(plan, audit, card->id, catalog)) <= kMostCards
             ? card->id
             : gpu;
}

std::vector<Candidate> server_steps(const Plan& plan, const Audit& audit, const std::string& gpu,
                                    const Catalog& catalog) {
  constexpr int kHalfServer = 4;
  // Later orders would serve for less than half a year.
  const auto last_year = static_cast<int>(plan.years.value_or(kDefaultYears) + 0.5 - plan.finance.lead_months / 12);
  if (owns_hardware(plan) || !plan.services.empty() || plan.workload.growth <= 0 || last_year < 2 ||
      !catalog.gpus.at(gpu).is_card)
    return {};
  Candidate design = design_for_today(plan, audit, gpu, catalog);
  if (gpus_in_first_group(design) > kHalfServer) return {};
  NodeGroupSpec& server = design.cluster.nodes.front();
  server.gpus_per_node = static_cast<int>(std::bit_ceil(static_cast<unsigned>(server.gpus_per_node)));
  server.gpu_slots = 2 * server.gpus_per_node;
  std::vector steps{design};
  for (int year = 2; year <= last_year; year += 1 + last_year / 8) {
    server.fill_year = year;
    steps.push_back(design);
  }
  server = {server.gpu, 2 * server.gpus_per_node};
  steps.push_back(design);
  return steps;
}

}  // namespace rackcast
