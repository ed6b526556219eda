#include "app/cli/year_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/studies/progress_text.hpp"

namespace rackcast::cli {

std::string year_lines(const FinishedYear& year) {
  constexpr std::size_t kMostColumns = 5;  // they fit in 100 characters
  const auto shown = std::span(year.candidates).first(std::min(year.candidates.size(), kMostColumns));
  std::string legend = fmt::format("{}, as each year finishes\n", kYearInBriefTitle);
  std::string header = fmt::format("  {:<7}", "");
  std::string row = fmt::format("  Year {:<2}", year.year);
  int number = 0;
  for (const CandidateInYear& candidate : shown) {
    const std::string key = candidate.is_baseline ? "[baseline]" : fmt::format("[{}]", ++number);
    legend += fmt::format("  {} {}\n", key, printable(candidate.name));
    header += fmt::format("{:>18}", key);
    row += fmt::format(" {:>17}", year_in_brief(candidate));
  }
  if (const std::size_t more = year.candidates.size() - shown.size(); more > 0)
    legend += fmt::format("  The result will have {} more.\n", counted(more, "candidate"));
  return (year.year == 1 ? legend + header + '\n' : "") + row + (year.year == year.years ? "\n\n" : "\n");
}

}  // namespace rackcast::cli
