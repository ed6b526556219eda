#include "simcore/documents/document.hpp"

#include <fmt/core.h>

#include "hardware_db/support/text.hpp"

namespace rackcast::doc {

Cell number(double value, int decimals, std::string formula, std::string name) {
  return {grouped(value, decimals), value, decimals, std::move(formula), std::move(name)};
}

Cell money(Money amount, std::string formula, std::string name) {
  return number(amount.amount(), 2, std::move(formula), std::move(name));
}

std::string sum_above(std::size_t rows) { return rows == 0 ? "" : fmt::format("SUM([-{},0]:[-1,0])", rows); }

std::string sum_to_the_left(std::size_t columns) { return fmt::format("SUM([0,-{}]:[0,-1])", columns); }

RowRole Sheet::role_of(std::size_t row) const {
  const auto found = roles.find(row);
  return found == roles.end() ? RowRole::kPlain : found->second;
}

void Sheet::add_total(std::vector<Cell> row) {
  roles[rows.size()] = RowRole::kTotal;
  rows.push_back(std::move(row));
}

Sheet sheet_of(const TextTable& table, std::string tab) {
  Sheet sheet{table.title, std::move(tab), table.header, table.alignment};
  sheet.roles = table.roles;
  for (const auto& row : table.rows) {
    std::vector<Cell>& cells = sheet.rows.emplace_back();
    for (const std::string& words : row) {
      std::string digits = words;
      std::erase(digits, ',');
      const auto value = table.aligns_right(cells.size()) ? to_number(digits) : std::nullopt;
      cells.push_back({words, value, static_cast<int>(split_once(digits, '.').second.size())});
    }
  }
  return sheet;
}

TextTable table_of(const Sheet& sheet) {
  TextTable table{sheet.title, sheet.header, sheet.alignment};
  table.roles = sheet.roles;
  for (const auto& row : sheet.rows)
    std::ranges::transform(row, std::back_inserter(table.rows.emplace_back()), &Cell::text);
  return table;
}

void Document::list(const std::vector<std::string>& items) {
  for (const std::string& item : items) say(item, Paragraph::Style::kBullet);
}

}  // namespace rackcast::doc
