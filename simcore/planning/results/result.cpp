#include "simcore/planning/results/result.hpp"

namespace rackcast {

std::vector<Finding> unclassified_findings(const std::vector<std::string>& sentences, Severity severity) {
  std::vector<Finding> findings;
  findings.reserve(sentences.size());
  for (const std::string& text : sentences)
    findings.push_back({code::kUnclassified, severity, "", {{"message", text}}, text});
  return findings;
}

}  // namespace rackcast
