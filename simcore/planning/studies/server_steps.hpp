#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "workloads/audit.hpp"

// Lists the choices of a site whose work fits one server: fill half of its GPU slots now, and the rest later or never.
namespace rackcast {

/// Returns a current PCIe card of the same model if `gpu` is a module and the work needs at most two cards today,
/// because modules come in servers of at least four. Otherwise returns `gpu`.
[[nodiscard]] std::string gpu_for_one_server(const Plan& plan, const Audit& audit, const std::string& gpu,
                                             const Catalog& catalog);

/// Returns a server with the cards that today's demand needs and as many empty slots, then that server with its slots
/// filled in each later year, and last the full server. They use no cloud. Returns nothing if the site owns hardware,
/// has services, does not grow, or needs more than half a server.
[[nodiscard]] std::vector<Candidate> server_steps(const Plan& plan, const Audit& audit, const std::string& gpu,
                                                  const Catalog& catalog);

}  // namespace rackcast
