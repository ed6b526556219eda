#include "app/cli/finding_lines.hpp"

#include <fmt/core.h>

#include "app/cli/terminal.hpp"

namespace rackcast::cli {

void print_findings(const std::vector<RankedFinding>& findings, const std::string& currency) {
  if (findings.empty()) return;
  fmt::print("Findings, by the money at stake\n");
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const RankedFinding& finding = findings[index];
    const std::string number = fmt::format("{:3}. ", index + 1);
    const std::string indent(number.size(), ' ');
    const std::string stake =
        finding.at_stake ? fmt::format(" ({} at stake)", in_words(*finding.at_stake, currency)) : "";
    print_paragraph(finding.title + stake, number);
    print_paragraph(finding.text, indent);
    print_paragraph(fmt::format("Key: {}.{}", finding.path, finding.fix ? " Fix: " + finding.fix->label + '.' : ""),
                    indent);
  }
  fmt::print("\n");
}

}  // namespace rackcast::cli
