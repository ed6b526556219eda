#include "simcore/planning/results/figure_reference.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "simcore/planning/results/figures.hpp"

namespace rackcast {
namespace {

std::string figure_unit_name(FigureUnit unit) {
  static const std::map<FigureUnit, std::string> names{{FigureUnit::kNone, ""},
                                                       {FigureUnit::kMoney, "currency"},
                                                       {FigureUnit::kMoneyPerGpuHour, "currency per GPU-hour"},
                                                       {FigureUnit::kShare, "fraction"},
                                                       {FigureUnit::kSeconds, "seconds"},
                                                       {FigureUnit::kMonths, "months"},
                                                       {FigureUnit::kGpuHours, "GPU-hours"},
                                                       {FigureUnit::kKilowatts, "kW"},
                                                       {FigureUnit::kKilowattHours, "kWh"},
                                                       {FigureUnit::kTonnesCo2e, "t CO2e"}};
  return names.at(unit);
}

std::string keys_with(FigurePresence presence) {
  std::vector<std::string> keys;
  for (const ResultFigure& figure : result_figures()) {
    if (figure.presence == presence) keys.push_back(fmt::format("\"{}\"", figure.key));
  }
  return fmt::format("[{}]", fmt::join(keys, ", "));
}

std::string candidate_definition() {
  std::vector<std::string> properties;
  for (const ResultFigure& figure : result_figures()) {
    nlohmann::ordered_json property = figure.member.schema();
    const std::string unit = figure_unit_name(figure.unit);
    property["description"] = unit.empty() ? figure.help : fmt::format("{} Unit: {}.", figure.help, unit);
    properties.push_back(fmt::format("        \"{}\": {}", figure.key, property.dump()));
  }
  return fmt::format(R"(
      "$comment": "Generated from simcore/planning/results/figures.cpp.",
      "type": "object",
      "required": {},
      "if": {{"properties": {{"error": {{"type": "null"}}}}}},
      "then": {{"required": {}}},
      "properties": {{
{}
      }})",
                     keys_with(FigurePresence::kAlways), keys_with(FigurePresence::kIfSimulated),
                     fmt::join(properties, ",\n"));
}

}  // namespace

std::string with_figure_schema(std::string schema) {
  // Replacing text rather than JSON values keeps the layout of the definitions that are written by hand.
  constexpr std::string_view kOpening = "\n    \"candidate_result\": {";
  const std::size_t opening = schema.find(kOpening);
  const std::size_t closing = schema.find("\n    }", opening);
  if (closing == std::string::npos) throw std::invalid_argument("the result schema does not define candidate_result");
  const std::size_t first = opening + kOpening.size();
  return schema.replace(first, closing - first, candidate_definition());
}

std::string figure_reference() {
  std::string table = "| Key | Unit | Meaning |\n|---|---|---|\n";
  for (const ResultFigure& figure : result_figures())
    table += fmt::format("| `{}` | {} | {} |\n", figure.key, figure_unit_name(figure.unit), figure.help);
  return table;
}

}  // namespace rackcast
