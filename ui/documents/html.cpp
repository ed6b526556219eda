// Writes a document as one HTML file that refers to no other.
#include <QStringList>

#include "ui/documents/render.hpp"

namespace rackcast::ui {
namespace {

constexpr const char* kStyleSheet = R"(
body { font: 15px/1.45 "Liberation Sans", Arial, sans-serif; color: #1c2128; background: white; max-width: 52em; margin: 2em auto; padding: 0 1em; }
h1, h2 { color: #0b5a94; line-height: 1.2; } h1 { margin-bottom: 0.2em; } h2 { margin-top: 1.6em; }
.lead, .gap { padding: 0.6em 0.9em; background: #e8f2fa; font-weight: bold; } .gap { background: #fff5dd; font-weight: normal; }
.note, figcaption, footer { color: #56606c; font-size: 13px; } .subtitle { color: #56606c; font-size: 17px; margin: 0; }
.table { overflow-x: auto; margin: 1.2em 0; } table { border-collapse: collapse; width: 100%; font-size: 13px; }
caption { text-align: left; font-weight: bold; font-size: 14px; padding-bottom: 0.3em; }
th, td { text-align: left; padding: 0.2em 0.5em; border-bottom: 1px solid #d5dae1; vertical-align: top; }
th { background: #e9edf2; vertical-align: bottom; } .right { text-align: right; } td.right { white-space: nowrap; } .long { overflow-wrap: anywhere; min-width: 10em; }
.total { font-weight: bold; } figure { margin: 1.2em 0; } img { width: 100%; max-width: 46em; } footer { margin-top: 3em; }
@media print { tr, figure { break-inside: avoid; } h2 { break-after: avoid; } }
)";

/// Returns text that is safe in an element or in a quoted attribute. All of a document's text passes through here.
QString html_escaped(const std::string& text) { return clean(text).toHtmlEscaped(); }

QString element(const char* tag, const std::string& text, const QString& css_class = {}) {
  return QString("<%1%2>%3</%1>\n")
      .arg(tag, css_class.isEmpty() ? "" : " class=\"" + css_class + '"', html_escaped(text));
}

struct HtmlWriter {
  const Print& print;

  QString operator()(const doc::Heading& heading) const { return element("h2", heading.text); }
  QString operator()(const doc::Paragraph& paragraph) const {
    if (paragraph.style == doc::Paragraph::Style::kBullet) return "<ul>" + element("li", paragraph.text) + "</ul>";
    return element("p", paragraph.text,
                   QStringList{"", "lead", "", "note", "gap"}.at(static_cast<int>(paragraph.style)));
  }
  // The SVG is embedded as an image, so that a browser never treats a chart's text as markup of the page.
  QString operator()(const doc::Figure& figure) const {
    return "<figure><img alt=\"" + html_escaped(figure.caption) + "\" src=\"data:image/svg+xml;base64," +
           print.pictures.at(figure.kind).svg().toBase64() + "\">" + element("figcaption", figure.caption) +
           "</figure>\n";
  }
  QString operator()(const doc::Sheet& sheet) const {
    QString html = "<div class=\"table\"><table>" + element("caption", sheet.title) + "<thead><tr>";
    for (std::size_t column = 0; column < sheet.header.size(); ++column)
      html += element("th", sheet.header[column], sheet.aligns_right(column) ? "right" : "");
    html += "</tr></thead><tbody>";
    for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
      const std::vector<doc::Cell>& row = sheet.rows[index];
      html += sheet.role_of(index) == RowRole::kTotal ? "<tr class=\"total\">" : "<tr>";
      for (std::size_t column = 0; column < row.size(); ++column)
        html += element("td", row[column].text,
                        sheet.aligns_right(column)     ? "right"
                        : row[column].text.size() > 30 ? "long"
                                                       : "");
      html += "</tr>";
    }
    return html + "</tbody></table></div>\n";
  }
};

}  // namespace

QByteArray to_html(const Print& print) {
  const doc::Document& document = print.document;
  QString html = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
)" + element("title", document.title) +
                 "<style>" + kStyleSheet + "</style></head><body>\n" + element("h1", document.title);
  if (!document.subtitle.empty()) html += element("p", document.subtitle, "subtitle");
  for (const doc::Block& block : document.blocks) html += std::visit(HtmlWriter{print}, block);
  return (html.remove("</ul><ul>") + element("footer", print.stamp.toStdString()) + "</body></html>\n").toUtf8();
}

}  // namespace rackcast::ui
