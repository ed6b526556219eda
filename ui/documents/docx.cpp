// WordprocessingML (ECMA-376), with styles for all that an author may want to restyle.
#include <zip.h>

#include <QDateTime>
#include <numeric>

#include "ui/documents/render.hpp"

namespace rackcast::ui {
namespace {

constexpr int kTwipsPerPixel = 15, kEmuPerPixel = 9525, kMarginTwips = 1080;
constexpr const char* kSchemas = "http://schemas.openxmlformats.org/";

QByteArray part(const QString& root, const QString& content) {
  return QString(
             R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?><w:%1 xmlns:w="%2wordprocessingml/2006/main" xmlns:r="%2officeDocument/2006/relationships">)")
             .arg(root, kSchemas)
             .toUtf8() +
         content.toUtf8() + "</w:" + root.toUtf8() + '>';
}

QString run(const std::string& text, bool bold = false) {
  return QString("<w:r>") + (bold ? "<w:rPr><w:b/></w:rPr>" : "") + "<w:t xml:space=\"preserve\">" +
         clean(text).toHtmlEscaped() + "</w:t></w:r>";
}

QString paragraph(const char* style, const QString& runs, const QString& more = {}) {
  return QString("<w:p><w:pPr><w:pStyle w:val=\"") + style + "\"/>" + more + "</w:pPr>" + runs + "</w:p>";
}

QString styles() {
  QString xml =
      R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="20"/><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault></w:docDefaults>)"
      R"(<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:spacing w:before="100" w:after="40" w:line="264" w:lineRule="auto"/></w:pPr></w:style>)";
  const auto add = [&](const char* id, const char* name, const char* block, const char* type) {
    xml +=
        QString(
            R"(<w:style w:type="paragraph" w:styleId="%1"><w:name w:val="%2"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>%3</w:pPr><w:rPr>%4</w:rPr></w:style>)")
            .arg(id, name, block, type);
  };
  add("Title", "Title", R"(<w:spacing w:before="0"/>)", R"(<w:b/><w:color w:val="0B5A94"/><w:sz w:val="36"/>)");
  add("Subtitle", "Subtitle", R"(<w:spacing w:before="0"/>)", R"(<w:color w:val="56606C"/><w:sz w:val="23"/>)");
  add("Heading1", "heading 1", R"(<w:keepNext/><w:spacing w:before="280" w:after="60"/><w:outlineLvl w:val="0"/>)",
      R"(<w:b/><w:color w:val="0B5A94"/><w:sz w:val="26"/>)");
  add("Caption", "caption", R"(<w:keepNext/><w:spacing w:before="200" w:after="60"/>)", R"(<w:b/><w:sz w:val="19"/>)");
  add("Lead", "Lead", R"(<w:shd w:val="clear" w:color="auto" w:fill="E8F2FA"/>)", "<w:b/>");
  add("Gap", "For the author", R"(<w:shd w:val="clear" w:color="auto" w:fill="FFF5DD"/>)", "");
  add("ListBullet", "List Bullet", R"(<w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:before="60" w:after="0"/>)",
      "");
  add("Note", "Note", "", R"(<w:color w:val="56606C"/><w:sz w:val="17"/>)");
  add("Cell", "Table Text", R"(<w:spacing w:before="30" w:after="30" w:line="240" w:lineRule="auto"/>)",
      R"(<w:sz w:val="16"/>)");
  add("SmallCell", "Small Table Text", R"(<w:spacing w:before="30" w:after="30" w:line="240" w:lineRule="auto"/>)",
      R"(<w:sz w:val="13"/>)");
  return xml;
}

class Body {
 public:
  Body(const Print& print, int width_twips) : print_(print), width_(width_twips) {}

  QString operator()(const doc::Heading& heading) const {
    return paragraph("Heading1", run(heading.text), heading.starts_page ? "<w:pageBreakBefore/>" : "");
  }
  QString operator()(const doc::Paragraph& text) const {
    return paragraph(std::array{"Normal", "Lead", "ListBullet", "Note", "Gap"}.at(static_cast<std::size_t>(text.style)),
                     run(text.text));
  }
  QString operator()(const doc::Figure& figure) {
    const Picture& picture = print_.pictures.at(figure.kind);
    images.push_back(picture.png());
    const QString extent = QString(R"(cx="%1" cy="%2")")
                               .arg(picture.size().width() * kEmuPerPixel)
                               .arg(picture.size().height() * kEmuPerPixel);
    const QString drawing =
        QString(
            R"(<w:r><w:drawing><wp:inline xmlns:wp="%1drawingml/2006/wordprocessingDrawing"><wp:extent %2/><wp:docPr id="%3" name="Figure %3" descr="%4"/>)"
            R"(<a:graphic xmlns:a="%1drawingml/2006/main"><a:graphicData uri="%1drawingml/2006/picture"><pic:pic xmlns:pic="%1drawingml/2006/picture">)"
            R"(<pic:nvPicPr><pic:cNvPr id="%3" name="image%3.png"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="image%3"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>)"
            R"(<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext %2/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>)")
            .arg(kSchemas, extent, QString::number(images.size()), clean(figure.caption).toHtmlEscaped());
    return paragraph("Normal", drawing, R"(<w:keepNext/><w:spacing w:before="200"/>)") +
           paragraph("Note", run(figure.caption));
  }
  QString operator()(const doc::Sheet& sheet) const {
    const double pixels = static_cast<double>(width_) / kTwipsPerPixel;
    std::vector<double> widths = column_widths(sheet, pixels, 11);
    const bool is_tight = std::reduce(widths.begin(), widths.end()) > pixels + 0.01;
    if (is_tight) widths = column_widths(sheet, pixels, 9);
    const double twips = width_ / std::reduce(widths.begin(), widths.end());
    QString xml =
        paragraph("Caption", run(sheet.title)) +
        QString(
            R"(<w:tbl><w:tblPr><w:tblW w:w="%1" w:type="dxa"/><w:tblBorders><w:bottom %2/><w:insideH %2/></w:tblBorders><w:tblLayout w:type="fixed"/>)"
            R"(<w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>)")
            .arg(width_)
            .arg(R"(w:val="single" w:sz="4" w:space="0" w:color="D5DAE1")");
    for (const double width : widths) xml += QString("<w:gridCol w:w=\"%1\"/>").arg(std::lround(width * twips));
    xml += "</w:tblGrid>";
    const auto add_row = [&](const std::vector<doc::Cell>& cells, bool is_header, bool keeps_next) {
      xml += QString("<w:tr><w:trPr><w:cantSplit/>") + (is_header ? "<w:tblHeader/>" : "") + "</w:trPr>";
      for (std::size_t column = 0; column < cells.size(); ++column) {
        xml += QString(R"(<w:tc><w:tcPr><w:tcW w:w="%1" w:type="dxa"/>%2</w:tcPr>)")
                   .arg(std::lround(widths[column] * twips))
                   .arg(is_header ? R"(<w:shd w:val="clear" w:color="auto" w:fill="E9EDF2"/><w:vAlign w:val="bottom"/>)"
                                  : "") +
               paragraph(is_tight ? "SmallCell" : "Cell",
                         run(cells[column].text, is_header || doc::Sheet::is_total(cells)),
                         QString(keeps_next ? "<w:keepNext/>" : "") +
                             (sheet.aligns_right(column) ? "<w:jc w:val=\"right\"/>" : "")) +
               "</w:tc>";
      }
      xml += "</w:tr>";
    };
    std::vector<doc::Cell> headings(sheet.header.size());
    std::ranges::transform(sheet.header, headings.begin(), doc::text);
    add_row(headings, true, true);
    for (const auto& row : sheet.rows) add_row(row, false, sheet.rows.size() <= 12 && &row != &sheet.rows.back());
    return xml + "</w:tbl>";
  }

  std::vector<QByteArray> images;

 private:
  const Print& print_;
  int width_;
};

using Parts = std::vector<std::pair<QString, QByteArray>>;

QByteArray zipped(const Parts& parts, const QDate& date) {
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(zip_source_buffer_create(nullptr, 0, 0, nullptr),
                                                                      zip_source_free);
  zip_t* archive = zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr);
  if (archive == nullptr) throw std::bad_alloc();
  zip_source_keep(buffer.get());
  bool sound = true;
  for (const auto& [name, bytes] : parts) {
    const zip_int64_t index =
        zip_file_add(archive, name.toUtf8().constData(),
                     zip_source_buffer(archive, bytes.data(), static_cast<zip_uint64_t>(bytes.size()), 0), 0);
    sound &= index >= 0 && zip_file_set_mtime(archive, static_cast<zip_uint64_t>(index),
                                              date.startOfDay().toSecsSinceEpoch(), 0) == 0;
  }
  zip_stat_t facts{};
  if (zip_close(archive) != 0 || !sound || zip_source_stat(buffer.get(), &facts) != 0 ||
      zip_source_open(buffer.get()) != 0)
    throw std::bad_alloc();
  QByteArray whole(static_cast<qsizetype>(facts.size), '\0');
  zip_source_read(buffer.get(), whole.data(), facts.size);
  zip_source_close(buffer.get());
  return whole;
}

QString relation(const QString& id, const char* type, const QString& target) {
  return QString(R"(<Relationship Id="%1" Type="%2officeDocument/2006/relationships/%3" Target="%4"/>)")
      .arg(id, kSchemas, type, target);
}

QByteArray relations(const QString& all) {
  return QString(R"(<Relationships xmlns="%1package/2006/relationships">%2</Relationships>)")
      .arg(kSchemas, all)
      .toUtf8();
}

}  // namespace

QByteArray to_docx(const Print& print) {
  const QSize page = print.on_letter ? QSize(12240, 15840) : QSize(11906, 16838);
  const int width = page.width() - 2 * kMarginTwips;
  Body body(print, width);
  QString text = paragraph("Title", run(print.document.title));
  if (!print.document.subtitle.empty()) text += paragraph("Subtitle", run(print.document.subtitle));
  for (const doc::Block& block : print.document.blocks) text += std::visit(body, block);
  text +=
      paragraph("Note", {}) +
      QString(
          R"(<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="%1" w:h="%2"/>)"
          R"(<w:pgMar w:top="%3" w:right="%3" w:bottom="%3" w:left="%3" w:header="540" w:footer="540" w:gutter="0"/></w:sectPr>)")
          .arg(page.width())
          .arg(page.height())
          .arg(kMarginTwips);
  const QString footer = paragraph("Note",
                                   run(print.stamp.toStdString()) + "<w:r><w:tab/></w:r>" + run("Page ") +
                                       R"(<w:fldSimple w:instr="PAGE">)" + run("1") + "</w:fldSimple>",
                                   QString(R"(<w:tabs><w:tab w:val="right" w:pos="%1"/></w:tabs>)").arg(width));
  const QString numbering =
      R"(<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="280" w:hanging="220"/></w:pPr></w:lvl>)"
      R"(</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>)";

  QString types =
      QString(R"(<Types xmlns="%1package/2006/content-types"><Default Extension="png" ContentType="image/png"/>)"
              R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)")
          .arg(kSchemas);
  QString links;
  Parts parts{{"_rels/.rels", relations(relation("document", "officeDocument", "word/document.xml"))}};
  for (const auto& [name, bytes] : {std::pair{"document", part("document", "<w:body>" + text + "</w:body>")},
                                    {"styles", part("styles", styles())},
                                    {"numbering", part("numbering", numbering)},
                                    {"footer", part("ftr", footer)}}) {
    const bool is_main = parts.size() == 1;
    parts.emplace_back(QString("word/%1.xml").arg(name), bytes);
    types +=
        QString(
            R"(<Override PartName="/word/%1.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.%1%2+xml"/>)")
            .arg(name, is_main ? ".main" : "");
    if (!is_main) links += relation(name, name, QString(name) + ".xml");
  }
  for (std::size_t index = 0; index < body.images.size(); ++index) {
    const QString id = QString("image%1").arg(index + 1);
    parts.emplace_back("word/media/" + id + ".png", body.images[index]);
    links += relation(id, "image", "media/" + id + ".png");
  }
  parts.emplace_back("word/_rels/document.xml.rels", relations(links));
  parts.insert(parts.begin(), {"[Content_Types].xml", (types + "</Types>").toUtf8()});
  return zipped(parts, print.date);
}

}  // namespace rackcast::ui
