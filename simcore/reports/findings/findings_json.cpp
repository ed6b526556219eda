#include "simcore/reports/findings/findings_json.hpp"

#include "simcore/json_members.hpp"

namespace rackcast {

std::string findings_json(const std::vector<RankedFinding>& findings, const std::string& currency) {
  Json list = Json::array();
  for (const RankedFinding& finding : findings) {
    list.push_back({{"number", list.size() + 1},
                    {"code", finding.code},
                    {"severity", finding.severity},
                    {"title", finding.title},
                    {"text", finding.text},
                    {"options", finding.options},
                    {"at_stake", finding.at_stake},
                    {"path", finding.path},
                    {"fix", finding.fix ? Json(finding.fix->label) : Json()}});
  }
  const Json json{
      {"format", "rackcast-findings/1"}, {"version", version()}, {"currency", currency}, {"findings", list}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace rackcast
