#include "simcore/compat/profile_use.hpp"

#include <algorithm>

#include "simcore/reports/comparison_text.hpp"

namespace rackcast {

void note_profiles(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                   Comparison& result) {
  const std::size_t earlier = result.findings.size();
  record_calibration(plan, hardware, recorded, result);
  narrate(result.findings);
  for (std::size_t added = earlier; added < result.findings.size(); ++added) {
    const std::string& text = result.findings[added].text;
    if (std::ranges::count(result.warnings, text) == 0) result.warnings.push_back(text);
  }
}

}  // namespace rackcast
