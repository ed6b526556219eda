#include "hardware_db/support/finding.hpp"

#include <algorithm>

namespace rackcast {

double Finding::number(const std::string& name) const { return std::get<double>(arguments.at(name)); }

const std::string& Finding::word(const std::string& name) const { return std::get<std::string>(arguments.at(name)); }

const std::vector<std::string>& Finding::words(const std::string& name) const {
  return std::get<std::vector<std::string>>(arguments.at(name));
}

const Finding* find_code(const std::vector<Finding>& findings, std::string_view code) {
  const auto found = std::ranges::find(findings, code, &Finding::code);
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace rackcast
