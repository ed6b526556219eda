#include "simcore/reports/sentences.hpp"

#include <algorithm>
#include <stdexcept>

namespace rackcast {

std::string describe(const Finding& finding, std::span<const Sentence> sentences) {
  const auto sentence = std::ranges::find(sentences, finding.code, &Sentence::code);
  if (sentence == sentences.end()) throw std::logic_error("there is no sentence for the finding " + finding.code);
  return sentence->write(finding);
}

void write_texts(std::vector<Finding>& findings, std::span<const Sentence> sentences) {
  for (Finding& finding : findings) finding.text = describe(finding, sentences);
}

std::vector<std::string> texts_of(const std::vector<Finding>& findings, Severity severity) {
  std::vector<std::string> texts;
  for (const Finding& finding : findings) {
    if (finding.severity == severity) texts.push_back(finding.text);
  }
  return texts;
}

}  // namespace rackcast
