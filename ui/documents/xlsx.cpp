// A sheet for the text and the charts, and one for each table.
#include <xlsxwriter.h>

#include <QDateTime>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "hardware_db/support/files.hpp"
#include "ui/documents/render.hpp"

namespace rackcast::ui {
namespace {

constexpr lxw_row_t kFirstRow = 4;  // after the title, the stamp, a gap and the header

QString address(std::ptrdiff_t row, std::ptrdiff_t column, const char* fix = "") {
  std::array<char, LXW_MAX_COL_NAME_LENGTH + 1> letters{};
  lxw_col_to_name(letters.data(), static_cast<lxw_col_t>(column), 0);
  return QString("%1%2%1%3").arg(fix, letters.data()).arg(row + 1);
}

class Workbook {
 public:
  Workbook(const Print& print, lxw_workbook* book) : print_(print), book_(book) {
    for (const doc::Block& block : print.document.blocks) {
      if (const auto* sheet = std::get_if<doc::Sheet>(&block)) name_cells(*sheet);
    }
    if (!print.document.is_a_form) write_text();
    for (const auto& [sheet, tab] : tabs_) write_table(*sheet, tab);
    if (print.document.is_a_form) write_text();
  }

 private:
  struct Look {
    bool bold = false, right = false, wraps = false;
    int decimals = -1;
    lxw_color_t fill = 0;
    int size = 10;

    auto operator<=>(const Look&) const = default;
  };

  lxw_format* format(const Look& look) {
    lxw_format*& made = formats_[look];
    if (made != nullptr) return made;
    made = workbook_add_format(book_);
    format_set_font_name(made, "Arial");
    format_set_font_size(made, look.size);
    format_set_align(made, LXW_ALIGN_VERTICAL_TOP);
    format_set_align(made, look.right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT);
    if (look.bold) format_set_bold(made);
    if (look.wraps) format_set_text_wrap(made);
    if (look.fill != 0) format_set_bg_color(made, look.fill);
    if (look.decimals >= 0)
      format_set_num_format(
          made, (look.decimals == 0 ? "#,##0" : "#,##0." + std::string(static_cast<std::size_t>(look.decimals), '0'))
                    .c_str());
    return made;
  }

  /// Always as a string, whatever it starts with.
  void put(lxw_worksheet* page, lxw_row_t row, std::size_t column, const std::string& text, const Look& look) {
    QString words = clean(text).left(32'000);
    if (words.startsWith("<r>")) words.prepend(' ');  // the library would take it for its own markup
    worksheet_write_string(page, row, static_cast<lxw_col_t>(column), words.toUtf8().constData(), format(look));
  }

  lxw_worksheet* add_page(const QString& tab, const std::string& title) {
    lxw_worksheet* page = workbook_add_worksheet(book_, tab.toUtf8().constData());
    if (page == nullptr) throw std::logic_error("no sheet can be named " + tab.toStdString());
    worksheet_set_paper(page, print_.on_letter ? 1 : 9);
    worksheet_fit_to_pages(page, 1, 0);
    put(page, 0, 0, title, {.bold = true, .size = 13});
    put(page, 1, 0, print_.stamp.toStdString(), {.size = 8});
    return page;
  }

  void name_cells(const doc::Sheet& sheet) {
    QString tab = clean(sheet.tab).left(28);
    for (int copy = 2; std::ranges::count(tabs_, tab, &Tab::second) > 0; ++copy)
      tab = QString("%1 %2").arg(clean(sheet.tab).left(27)).arg(copy);
    tabs_.emplace_back(&sheet, tab);
    for (std::size_t row = 0; row < sheet.rows.size(); ++row) {
      for (std::size_t column = 0; column < sheet.rows[row].size(); ++column)
        names_[clean(sheet.rows[row][column].name)] =
            '\'' + tab + "'!" +
            address(static_cast<std::ptrdiff_t>(kFirstRow + row), static_cast<std::ptrdiff_t>(column), "$");
    }
  }

  [[nodiscard]] QByteArray formula_at(const QString& pattern, std::ptrdiff_t row, std::ptrdiff_t column) const {
    static const QRegularExpression reference(R"(\[(-?\d+),(-?\d+)\]|\{([^}]+)\})");
    QString formula = "=";
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : reference.globalMatch(pattern)) {
      formula += pattern.mid(done, match.capturedStart() - done);
      formula += match.hasCaptured(3) ? names_.at(match.captured(3))
                                      : address(row + match.captured(1).toInt(), column + match.captured(2).toInt());
      done = match.capturedEnd();
    }
    return (formula + pattern.mid(done)).toUtf8();
  }

  void write_cell(lxw_worksheet* page, lxw_row_t row, lxw_col_t column, const doc::Cell& cell, Look look) {
    if (!cell.number) return put(page, row, column, cell.text, look);
    look.decimals = cell.decimals;
    if (cell.formula.empty()) {
      worksheet_write_number(page, row, column, *cell.number, format(look));
    } else {
      worksheet_write_formula_num(page, row, column, formula_at(clean(cell.formula), row, column).constData(),
                                  format(look), *cell.number);
    }
  }

  void write_table(const doc::Sheet& sheet, const QString& tab) {
    lxw_worksheet* page = add_page(tab, sheet.title);
    worksheet_freeze_panes(page, kFirstRow, 0);
    worksheet_repeat_rows(page, kFirstRow - 1, kFirstRow - 1);
    if (sheet.header.size() > 4) worksheet_set_landscape(page);
    const auto columns = static_cast<lxw_col_t>(sheet.header.size());
    const auto rows = static_cast<lxw_row_t>(sheet.rows.size());
    for (lxw_col_t column = 0; column < columns; ++column) {
      const bool right = sheet.aligns_right(column);
      const bool is_answer = print_.document.is_a_form && column + 1U == sheet.header.size();
      std::size_t longest = is_answer ? 28 : std::min<std::size_t>(sheet.header[column].size(), 22);
      put(page, kFirstRow - 1, column, sheet.header[column], {true, right, true, -1, 0xe9edf2});
      for (lxw_row_t row = 0; row < rows; ++row) {
        const doc::Cell& cell = sheet.rows[row][column];
        longest = std::max(longest, cell.text.size());
        write_cell(page, kFirstRow + row, column, cell,
                   {doc::Sheet::is_total(sheet.rows[row]), right, !right, -1, is_answer ? 0xfff5ddU : 0U});
      }
      worksheet_set_column(page, column, column, static_cast<double>(std::min<std::size_t>(longest, 64) + 3), nullptr);
    }
  }

  void write_text() {
    using Style = doc::Paragraph::Style;
    lxw_worksheet* page = add_page("Text", print_.document.title);
    worksheet_set_column(page, 0, 0, 88, nullptr);
    worksheet_gridlines(page, LXW_HIDE_ALL_GRIDLINES);
    lxw_row_t row = 2;
    put(page, row++, 0, print_.document.subtitle, {});
    for (const doc::Block& block : print_.document.blocks) {
      if (const auto* heading = std::get_if<doc::Heading>(&block)) {
        put(page, ++row, 0, heading->text, {.bold = true, .size = 12});
      } else if (const auto* text = std::get_if<doc::Paragraph>(&block)) {
        const std::size_t lines = text->text.size() / 90 + 1;
        worksheet_set_row(page, row, 13.5 * static_cast<double>(lines) + 3, nullptr);
        put(page, row, 0, (text->style == Style::kBullet ? "•  " : "") + text->text,
            {text->style == Style::kLead, false, true, -1, text->style == Style::kGap ? 0xfff5ddU : 0U});
      } else if (const auto* sheet = std::get_if<doc::Sheet>(&block)) {
        put(page, row, 0,
            sheet->title + ": see the sheet \"" + std::ranges::find(tabs_, sheet, &Tab::first)->second.toStdString() +
                "\".",
            {.wraps = true});
      } else if (const auto* figure = std::get_if<doc::Figure>(&block)) {
        const Picture& picture = print_.pictures.at(figure->kind);
        const QByteArray png = picture.png();
        lxw_image_options options{.x_scale = 1.0 / 3, .y_scale = 1.0 / 3};
        worksheet_set_row(page, row, 0.75 * picture.size().height() + 6, nullptr);
        worksheet_insert_image_buffer_opt(page, row++, 0, reinterpret_cast<const unsigned char*>(png.constData()),
                                          static_cast<std::size_t>(png.size()), &options);
        put(page, row, 0, figure->caption, {.size = 9});
      }
      ++row;
    }
  }

  using Tab = std::pair<const doc::Sheet*, QString>;

  const Print& print_;
  lxw_workbook* book_;
  std::vector<Tab> tabs_;
  std::map<QString, QString> names_;
  std::map<Look, lxw_format*> formats_;
};

}  // namespace

QByteArray to_xlsx(const Print& print) {
  const QTemporaryDir folder;
  const std::string file = folder.filePath("book.xlsx").toStdString();
  const auto no_room = [] {
    return std::runtime_error("the workbook could not be made. Check that the folder for temporary files has room.");
  };
  lxw_workbook* book = folder.isValid() ? workbook_new(file.c_str()) : nullptr;
  if (book == nullptr) throw no_room();
  lxw_doc_properties properties{};
  properties.created = print.date.startOfDay(Qt::UTC).toSecsSinceEpoch();
  workbook_set_properties(book, &properties);
  (void)Workbook(print, book);
  if (workbook_close(book) != LXW_NO_ERROR) throw no_room();
  return QByteArray::fromStdString(read_file(file));
}

}  // namespace rackcast::ui
