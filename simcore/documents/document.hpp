#pragma once

#include <variant>

#include "simcore/reports/report.hpp"

// What a document says, whatever it is drawn to. All text is plain.
namespace rackcast::doc {

struct Cell {
  std::string text;
  std::optional<double> number;
  int decimals = 0;
  /// For a workbook, without the "=". `[-1,0]` is the cell one row up, and `{name}` is the cell of that name.
  std::string formula;
  std::string name;
};

[[nodiscard]] inline Cell text(std::string words) { return {std::move(words)}; }
[[nodiscard]] Cell number(double value, int decimals = 0, std::string formula = {}, std::string name = {});
[[nodiscard]] Cell money(Money amount, std::string formula = {}, std::string name = {});
/// Of so many cells above, or to the left.
[[nodiscard]] std::string sum_above(std::size_t rows);
[[nodiscard]] std::string sum_to_the_left(std::size_t columns);

struct Heading {
  std::string text;
  bool starts_page = false;
};

struct Paragraph {
  enum class Style : std::uint8_t { kPlain, kLead, kBullet, kNote, kGap };  ///< a gap is for the author to fill
  std::string text;
  Style style = Style::kPlain;
};

struct Sheet {
  std::string title;
  std::string tab;  ///< its name in a workbook: short, and none of the user's text
  std::vector<std::string> header;
  std::string alignment;  ///< as in a `TextTable`
  std::vector<std::vector<Cell>> rows;
  std::vector<double> widths;  ///< in proportion, where they are not to follow from the text

  [[nodiscard]] bool aligns_right(std::size_t column) const {
    return alignment[std::min(column, alignment.size() - 1)] == 'r';
  }
  [[nodiscard]] static bool is_total(const std::vector<Cell>& row) { return row.front().text.starts_with("Total"); }
};

/// Cells that are plain numbers become numbers, but for those of columns that align left.
[[nodiscard]] Sheet sheet_of(const TextTable& table, std::string tab);
[[nodiscard]] TextTable table_of(const Sheet& sheet);

struct Figure {
  enum class Kind : std::uint8_t { kCosts, kWaits, kUtilisation, kOwnOrRent, kDemand, kBacktest, kTornado, kRacks };
  Kind kind = Kind::kCosts;
  std::string caption;
};

using Block = std::variant<Heading, Paragraph, Sheet, Figure>;

struct Document {
  std::string title, subtitle;
  std::vector<Block> blocks;
  std::vector<std::string> warnings;  ///< for the author, and not in the document
  bool is_a_form = false;             ///< its workbook opens on its table

  void heading(std::string words, bool starts_page = false) {
    blocks.emplace_back(Heading{std::move(words), starts_page});
  }
  void say(std::string words, Paragraph::Style style = Paragraph::Style::kPlain) {
    blocks.emplace_back(Paragraph{std::move(words), style});
  }
  void note(std::string words) { say(std::move(words), Paragraph::Style::kNote); }
  void gap(const std::string& words) { say("[To be written by the author: " + words + "]", Paragraph::Style::kGap); }
  void list(const std::vector<std::string>& items);
  void add(Block block) { blocks.push_back(std::move(block)); }
};

}  // namespace rackcast::doc
