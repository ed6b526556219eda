#include <array>
#include <optional>

#include "ui/documents/docx_parts.hpp"

namespace rackcast::ui::docx {
namespace {

constexpr int kBulletListId = 1;
constexpr const char* kAccentColour = "0B5A94";
constexpr const char* kMutedColour = "56606C";

/// A paragraph style. Whatever it leaves unset comes from the style "Normal".
struct ParagraphStyle {
  const char* id = "";
  const char* name = "";
  bool keeps_with_next = false;
  bool is_bullet = false;
  const char* fill = nullptr;
  std::optional<int> space_before, space_after;
  std::optional<int> line_spacing;  ///< in 240ths of a line
  bool is_heading = false;
  bool bold = false;
  const char* colour = nullptr;
  std::optional<int> half_points;  ///< the font size
};

constexpr std::array<ParagraphStyle, 10> kParagraphStyles{{
    {.id = "Title", .name = "Title", .space_before = 0, .bold = true, .colour = kAccentColour, .half_points = 36},
    {.id = "Subtitle", .name = "Subtitle", .space_before = 0, .colour = kMutedColour, .half_points = 23},
    {.id = "Heading1",
     .name = "heading 1",
     .keeps_with_next = true,
     .space_before = 280,
     .space_after = 60,
     .is_heading = true,
     .bold = true,
     .colour = kAccentColour,
     .half_points = 26},
    {.id = "Caption",
     .name = "caption",
     .keeps_with_next = true,
     .space_before = 200,
     .space_after = 60,
     .bold = true,
     .half_points = 19},
    {.id = "Lead", .name = "Lead", .fill = "E8F2FA", .bold = true},
    {.id = "Gap", .name = "For the author", .fill = "FFF5DD"},
    {.id = "ListBullet", .name = "List Bullet", .is_bullet = true, .space_before = 60, .space_after = 0},
    {.id = "Note", .name = "Note", .colour = kMutedColour, .half_points = 17},
    {.id = "Cell", .name = "Table Text", .space_before = 30, .space_after = 30, .line_spacing = 240, .half_points = 16},
    {.id = "SmallCell",
     .name = "Small Table Text",
     .space_before = 30,
     .space_after = 30,
     .line_spacing = 240,
     .half_points = 13},
}};

void add_spacing(XmlElement properties, const ParagraphStyle& style) {
  if (!style.space_before) return;
  XmlElement spacing = properties.add("w:spacing", {{"w:before", *style.space_before}});
  if (style.space_after) spacing.set({"w:after", *style.space_after});
  if (!style.line_spacing) return;
  spacing.set({"w:line", *style.line_spacing});
  spacing.set({"w:lineRule", "auto"});
}

void add_style(XmlElement styles, const ParagraphStyle& style) {
  XmlElement element = styles.add("w:style", {{"w:type", "paragraph"}, {"w:styleId", style.id}});
  element.add("w:name", {{"w:val", style.name}});
  element.add("w:basedOn", {{"w:val", "Normal"}});
  element.add("w:qFormat");

  XmlElement paragraph = element.add("w:pPr");
  if (style.keeps_with_next) paragraph.add("w:keepNext");
  if (style.is_bullet) paragraph.add("w:numPr").add("w:numId", {{"w:val", kBulletListId}});
  if (style.fill != nullptr) paragraph.add("w:shd", {{"w:val", "clear"}, {"w:color", "auto"}, {"w:fill", style.fill}});
  add_spacing(paragraph, style);
  if (style.is_heading) paragraph.add("w:outlineLvl", {{"w:val", 0}});

  XmlElement font = element.add("w:rPr");
  if (style.bold) font.add("w:b");
  if (style.colour != nullptr) font.add("w:color", {{"w:val", style.colour}});
  if (style.half_points) font.add("w:sz", {{"w:val", *style.half_points}});
}

}  // namespace

QByteArray styles_part() {
  XmlFile part = new_part("w:styles");
  XmlElement font = part.root().add("w:docDefaults").add("w:rPrDefault").add("w:rPr");
  font.add("w:rFonts", {{"w:ascii", "Arial"}, {"w:hAnsi", "Arial"}, {"w:cs", "Arial"}});
  font.add("w:sz", {{"w:val", 20}});
  font.add("w:lang", {{"w:val", "en-GB"}});

  XmlElement normal = part.root().add("w:style", {{"w:type", "paragraph"}, {"w:default", 1}, {"w:styleId", "Normal"}});
  normal.add("w:name", {{"w:val", "Normal"}});
  normal.add("w:qFormat");
  add_spacing(normal.add("w:pPr"), {.space_before = 100, .space_after = 40, .line_spacing = 264});

  for (const ParagraphStyle& style : kParagraphStyles) add_style(part.root(), style);
  return part.bytes();
}

QByteArray numbering_part() {
  XmlFile part = new_part("w:numbering");
  XmlElement level = part.root().add("w:abstractNum", {{"w:abstractNumId", 0}}).add("w:lvl", {{"w:ilvl", 0}});
  level.add("w:numFmt", {{"w:val", "bullet"}});
  level.add("w:lvlText", {{"w:val", "•"}});
  level.add("w:pPr").add("w:ind", {{"w:left", 280}, {"w:hanging", 220}});
  part.root().add("w:num", {{"w:numId", kBulletListId}}).add("w:abstractNumId", {{"w:val", 0}});
  return part.bytes();
}

}  // namespace rackcast::ui::docx
