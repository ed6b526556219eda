#pragma once

#include <QByteArray>
#include <QDate>
#include <QImage>
#include <memory>

#include "simcore/documents/dossier.hpp"

class QPainter;

// Draws a document. All of it needs a QApplication, which may be offscreen.
namespace rackcast::ui {

/// A chart or a drawing, at 96 to the inch.
class Picture {
 public:
  Picture(doc::Figure::Kind kind, const Dossier& dossier, const Catalog& base);

  [[nodiscard]] QSize size() const;
  void paint(QPainter& painter, const QPointF& corner) const;
  [[nodiscard]] QByteArray png() const;
  [[nodiscard]] QByteArray svg() const;

 private:
  std::shared_ptr<QWidget> widget_;
};

/// A document with all that its pages carry.
struct Print {
  doc::Document document;
  std::map<doc::Figure::Kind, Picture> pictures;
  QDate date;
  QString stamp;  ///< the version, the date and the fingerprint
  bool on_letter = false;
};

/// Throws InputError.
[[nodiscard]] Print prepare_print(const Dossier& dossier, const Catalog& base, bool on_letter);

[[nodiscard]] QByteArray to_pdf(const Print& print);
[[nodiscard]] QByteArray to_docx(const Print& print);
[[nodiscard]] QByteArray to_xlsx(const Print& print);
[[nodiscard]] QByteArray to_html(const Print& print);
/// The PDF's pages.
[[nodiscard]] std::vector<QImage> to_images(const Print& print, double scale);

/// In the format that the name ends in, and in one step. A name that ends in "/" is a folder, which gets a PNG for each
/// page. Throws InputError.
void save_print(const Print& print, const std::string& path);

/// With no character that XML forbids.
[[nodiscard]] QString clean(const std::string& text);
/// Each column's share of `width`, wide enough for its longest word. They add up to more where that cannot be had.
[[nodiscard]] std::vector<double> column_widths(const doc::Sheet& sheet, double width, double pixel_size);
[[nodiscard]] QFont print_font(double pixel_size, bool bold = false);

}  // namespace rackcast::ui
