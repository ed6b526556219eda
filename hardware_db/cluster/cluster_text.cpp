#include "hardware_db/cluster/cluster_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "hardware_db/cluster/racks.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

std::string power_text(double watts) {
  return watts < 1000 ? grouped(std::ceil(watts)) + " W" : grouped(watts / 1000, 1) + " kW";
}

/// Formats a finding's value, its excess over the limit, and the limit, for the fields {0}, {1} and {2} of `pattern`.
/// Field {3} is the name of the equipment, and {4} names the year if the finding has one.
std::string over_limit(const Finding& finding, const char* pattern, const std::string& unit,
                       std::string (*show)(double)) {
  const double value = finding.number("needed_" + unit);
  const double limit = finding.number("limit_" + unit);
  return fmt::format(fmt::runtime(pattern), show(value), show(value - limit), show(limit),
                     finding.arguments.contains("equipment") ? finding.word("equipment") : "",
                     finding.arguments.contains("year") ? fmt::format(" in year {}", finding.number("year")) : "");
}

}  // namespace

std::string describe_cluster_finding(const Finding& finding) {
  const auto whole = [](double number) { return grouped(number); };
  if (finding.code == code::kRoomPower)
    return over_limit(finding, "Nameplate power of {0} is {1} over the room's {2}{4}.", "w", power_text);
  if (finding.code == code::kRackCount)
    return over_limit(finding, "The cluster needs {0} racks, which is {1} over the room's {2}{4}.", "racks", whole);
  if (finding.code == code::kRackPower)
    return over_limit(finding, "One {3} draws {0}, which is {1} over a rack's {2}.", "w", power_text);
  if (finding.code == code::kRackWeight)
    return over_limit(finding, "One {3} weighs {0} kg, which is {1} kg over a rack's {2} kg.", "kg", whole);
  if (finding.code == code::kRackHeight)
    return over_limit(finding, "One {3} node is {0} rack units high, which is {1} over a rack's {2}.", "units", whole);
  if (finding.code == code::kLiquidCooling)
    return fmt::format("{} needs direct liquid cooling for {}, which the site lacks.", finding.word("server"),
                       power_text(finding.number("needed_w")));
  if (finding.code == code::kTooManyNics)
    return fmt::format("{} has slots for {}, not {}. Check with the vendor.", finding.word("server"),
                       counted(static_cast<std::size_t>(finding.number("slots")), "NIC"), finding.number("nics"));
  throw std::logic_error("there is no sentence for the finding " + finding.code);
}

std::vector<std::string> describe_cluster_findings(const std::vector<Finding>& findings) {
  std::vector<std::string> sentences(findings.size());
  std::ranges::transform(findings, sentences.begin(), describe_cluster_finding);
  return sentences;
}

std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site) {
  return describe_cluster_findings(check_site_limits(cluster, site));
}

}  // namespace rackcast
