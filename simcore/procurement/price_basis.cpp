#include "simcore/procurement/price_basis.hpp"

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

PriceBasis price_basis(const BillLine& line, const std::optional<std::string>& today) {
  if (line.amount == Money{} && line.owned_value > Money{}) return PriceBasis::kOwned;
  const Provenance& source = line.provenance;
  const bool is_third_party = source.grade == "C";
  if (source.is_estimate() || is_third_party || (today && is_stale(source, *today))) return PriceBasis::kIndicative;
  return source.is_users() ? PriceBasis::kStated : PriceBasis::kPublished;
}

double indicative_share(const std::vector<BillLine>& bill, const std::optional<std::string>& today) {
  Money indicative;
  for (const BillLine& line : bill) {
    if (price_basis(line, today) == PriceBasis::kIndicative) indicative += line.amount;
  }
  return indicative == Money{} ? 0 : indicative.amount() / total(bill).amount();
}

}  // namespace rackcast
