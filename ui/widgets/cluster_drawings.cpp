#include "ui/widgets/cluster_drawings.hpp"

#include <QLabel>
#include <QPainter>
#include <array>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kLine = 18;  // the height of a line of text, in pixels
constexpr std::size_t kMostKinds = 5;
constexpr int kMostBoxes = 6;

class Drawing : public QWidget {
 public:
  using Paint = std::function<void(QPainter&, double width)>;

  Drawing(const QString& name, const QString& description, int height, Paint paint) : paint_(std::move(paint)) {
    setAccessibleName(name);
    setAccessibleDescription(description);
    setFixedHeight(height);
    setMinimumWidth(240);
  }

  void paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colours().text);
    paint_(painter, width());
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paint(painter);
  }

 private:
  Paint paint_;
};

void put_text(QPainter& painter, const QRectF& box, const QString& text, Qt::Alignment alignment = Qt::AlignLeft) {
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

/// Returns a shade of blue for a node group, and another colour for switches, storage and other equipment.
QColor colour_of(std::size_t item, std::size_t node_groups) {
  constexpr std::array kNodes{"#2c6aa5", "#7aa3c7", "#174269", "#bcd3e6"};
  constexpr std::array kOthers{"#c47f3a", "#7d8590", "#8c4a12", "#e3b482", "#b5bcc5", "#5b6b3a", "#a9b77f"};
  return item < node_groups ? kNodes.at(item % kNodes.size()) : kOthers.at((item - node_groups) % kOthers.size());
}

struct Tier {
  QString label;
  int count = 0;
};

}  // namespace

void paint_drawing(const QWidget& drawing, QPainter& painter) { dynamic_cast<const Drawing&>(drawing).paint(painter); }

QWidget* rack_elevation(const Purchase& purchase, double rack_units) {
  constexpr int kRackHeight = 150;

  std::vector<Equipment> equipment;
  for (const Equipment& device : equipment_of(purchase.cluster)) {
    if (std::ranges::count(equipment, device.name, &Equipment::name) == 0) equipment.push_back(device);
  }
  // Racks are planned for the nodes with all GPU slots filled, which have different names, so use those names.
  for (const Rack& rack : purchase.racks) {
    for (const auto& entry : rack.contents) {
      if (std::ranges::count(equipment, entry.first, &Equipment::name) > 0) continue;
      const auto stale = std::ranges::find_if(equipment, [&](const Equipment& device) {
        return std::ranges::none_of(purchase.racks,
                                    [&](const Rack& any) { return any.contents.contains(device.name); });
      });
      if (stale != equipment.end()) stale->name = entry.first;
    }
  }
  const bool cut = purchase.racks.size() > kMostKinds;
  const auto paint = [equipment, racks = purchase.racks, rack_units, cut, groups = purchase.cluster.groups.size()](
                         QPainter& painter, double width) {
    const std::size_t shown = std::min(racks.size(), kMostKinds);
    const double pitch = std::min(84.0, width / static_cast<double>(shown));
    for (std::size_t index = 0; index < shown; ++index) {
      const Rack& rack = racks[index];
      const QRectF frame(pitch * static_cast<double>(index) + 1, 1, pitch - 12, kRackHeight);
      const double unit = (kRackHeight - 4) / std::max(rack_units, rack.units);
      painter.fillRect(frame, colours().base);
      double floor = frame.bottom() - 2;
      for (std::size_t item = 0; item < equipment.size(); ++item) {
        const auto held = rack.contents.find(equipment[item].name);
        for (int copy = 0; held != rack.contents.end() && copy < held->second; ++copy) {
          floor -= unit * equipment[item].units;
          painter.fillRect(QRectF(frame.left() + 3, floor + 0.4, frame.width() - 6,
                                  std::max(0.5, unit * equipment[item].units - 0.8)),
                           colour_of(item, groups));
        }
      }
      painter.setPen(colours().quiet);
      painter.drawRect(frame);
      painter.setPen(colours().text);
      const QRectF caption(frame.left() - 5, frame.bottom() + 2, pitch - 2, kLine);
      put_text(painter, caption, rack.count == 1 ? QObject::tr("1 rack") : QObject::tr("%L1 racks").arg(rack.count),
               Qt::AlignHCenter);
      put_text(painter, caption.translated(0, kLine - 2), QObject::tr("%L1 kW").arg(rack.kw, 0, 'f', 1),
               Qt::AlignHCenter);
    }
    QRectF line(18, kRackHeight + 2 * kLine + 6, width - 18, kLine);
    for (std::size_t item = 0; item < equipment.size(); ++item, line.translate(0, kLine)) {
      painter.fillRect(QRectF(1, line.top() + 4, 11, 11), colour_of(item, groups));
      put_text(painter, line, qt(equipment[item].name));
    }
    if (cut) put_text(painter, line, QObject::tr("See Results, Facility for the other rack layouts."));
  };
  return new Drawing(QObject::tr("Rack elevation"), QObject::tr("%n rack(s)", nullptr, count_racks(purchase.racks)),
                     kRackHeight + (2 + static_cast<int>(equipment.size()) + (cut ? 1 : 0)) * kLine + 8, paint);
}

QWidget* network_diagram(const Cluster& cluster) {
  if (cluster.nodes() == 1) return make_label(QObject::tr("One node needs no network."), Tone::kQuiet);
  constexpr int kPitch = 40;

  const FabricSize& size = cluster.fabric_size;
  std::vector<Tier> tiers{{QObject::tr("Cores: %L1"), size.cores},
                          {QObject::tr("Spines: %L1"), size.spines},
                          {size.spines > 0 ? QObject::tr("Leaves: %L1") : QObject::tr("Switches: %L1"), size.leaves},
                          {QObject::tr("Nodes: %L1"), cluster.nodes()}};
  std::erase_if(tiers, [](const Tier& tier) { return tier.count == 0; });
  QString caption = QObject::tr("%1, %L2 links").arg(qt(cluster.fabric->name)).arg(size.node_links);
  if (size.spines > 0 && cluster.oversubscription > 1) caption += QObject::tr(", %L1:1").arg(cluster.oversubscription);
  const auto paint = [tiers, caption](QPainter& painter, double width) {
    constexpr double kLabel = 92;
    const auto boxes = [&](std::size_t tier) { return std::min(tiers[tier].count, kMostBoxes); };
    const auto centre = [&](std::size_t tier, int box) {
      return QPointF(kLabel + (width - kLabel) * (box + 0.5) / boxes(tier), 10 + kPitch * static_cast<double>(tier));
    };
    const std::size_t last = tiers.size() - 1;
    painter.setPen(QPen(colours().quiet, 0.8));
    for (std::size_t tier = 1; tier <= last; ++tier) {
      for (int box = 0; box < boxes(tier); ++box) {
        for (int above = 0; above < boxes(tier - 1); ++above) {
          if (tier < last || above == box * boxes(tier - 1) / boxes(tier))
            painter.drawLine(centre(tier, box), centre(tier - 1, above));
        }
      }
    }
    painter.setPen(colours().text);
    for (std::size_t tier = 0; tier <= last; ++tier) {
      put_text(painter, QRectF(0, centre(tier, 0).y() - 9, kLabel, kLine), tiers[tier].label.arg(tiers[tier].count));
      for (int box = 0; box < boxes(tier); ++box)
        painter.fillRect(QRectF(centre(tier, box) - QPointF(10, 6), QSizeF(20, 12)),
                         colour_of(tier == last ? 0 : 1, 1));
    }
    put_text(painter, QRectF(0, centre(last, 0).y() + 12, width, kLine), caption);
  };
  return new Drawing(QObject::tr("Network"), caption, kPitch * static_cast<int>(tiers.size()) + 2, paint);
}

}  // namespace rackcast::ui
