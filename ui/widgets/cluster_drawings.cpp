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

class ClusterDrawing : public Drawing {
 public:
  using Paint = std::function<void(QPainter&, double width)>;

  ClusterDrawing(const QString& name, const QString& description, int height, Paint paint) : paint_(std::move(paint)) {
    setAccessibleName(name);
    setAccessibleDescription(description);
    setFixedHeight(height);
    setMinimumWidth(240);
  }

  void paint(QPainter& painter) const override {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colours().text);
    paint_(painter, width());
  }

 private:
  Paint paint_;
};

/// Returns a shade of blue for a node group, and another colour for switches, storage and other equipment.
QColor colour_of(std::size_t item, std::size_t node_groups) {
  constexpr std::array kNodes{"#2c6aa5", "#7aa3c7", "#174269", "#bcd3e6", "#2f8f83", "#8fd0c6", "#6a5fa8", "#b9b2de"};
  constexpr std::array kOthers{"#c47f3a", "#7d8590", "#8c4a12", "#e3b482", "#b5bcc5", "#5b6b3a", "#a9b77f"};
  return item < node_groups ? kNodes.at(item % kNodes.size()) : kOthers.at((item - node_groups) % kOthers.size());
}

struct Tier {
  QString label;
  int count = 0;
};

/// Lists each kind of equipment once, with the nodes first, and returns how many kinds of node there are.
std::pair<std::vector<Equipment>, std::size_t> equipment_in(const std::vector<Rack>& racks, const Cluster& cluster) {
  std::vector<Equipment> kinds;
  std::size_t node_kinds = 0;
  std::size_t index = 0;
  for (const Equipment& device : equipment_of(cluster)) {
    const bool is_node = index++ < cluster.groups.size() + cluster.cpu_groups.size();
    const bool is_racked = std::ranges::any_of(racks, [&](const Rack& r) { return r.contents.contains(device.name); });
    if (!is_racked || std::ranges::count(kinds, device.name, &Equipment::name) > 0) continue;
    kinds.push_back(device);
    node_kinds += is_node ? 1 : 0;
  }
  return {kinds, node_kinds};
}

}  // namespace

QWidget* rack_elevation(const Purchase& purchase, double rack_units) {
  // The purchase's racks are those of its fullest period, so draw the equipment of that period.
  const auto holds_all = [&](const FleetPeriod& period) {
    const std::vector<Equipment> kinds = equipment_in(purchase.racks, *period.cluster).first;
    return std::ranges::all_of(purchase.racks, [&](const Rack& rack) {
      return std::ranges::all_of(
          rack.contents, [&](const auto& held) { return std::ranges::count(kinds, held.first, &Equipment::name) > 0; });
    });
  };
  const auto& periods = purchase.fleet->periods();
  const auto fullest = std::ranges::find_if(periods, holds_all);
  return rack_elevation(fullest == periods.end() ? purchase.cluster : *fullest->cluster, purchase.racks, rack_units);
}

QWidget* rack_elevation(const Cluster& cluster, const std::vector<Rack>& racks, double rack_units) {
  constexpr int kRackHeight = 150;

  const auto kinds = equipment_in(racks, cluster);
  const std::vector<Equipment>& equipment = kinds.first;
  const bool cut = racks.size() > kMostKinds;
  const auto paint = [equipment, racks, rack_units, cut, groups = kinds.second](QPainter& painter, double width) {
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
      put_text(painter, caption.translated(0, kLine - 2),
               QObject::tr("%L1 kW").arg(rack.kw, 0, 'f', pitch < 64 ? 0 : 1), Qt::AlignHCenter);
    }
    QRectF line(18, kRackHeight + 2 * kLine + 6, width - 18, kLine);
    for (std::size_t item = 0; item < equipment.size(); ++item, line.translate(0, kLine)) {
      painter.fillRect(QRectF(1, line.top() + 4, 11, 11), colour_of(item, groups));
      put_text(painter, line, qt(equipment[item].name));
    }
    if (cut)
      put_text(painter, line,
               QObject::tr("Racks not shown: %L1").arg(count_racks({racks.begin() + kMostKinds, racks.end()})));
  };
  return new ClusterDrawing(QObject::tr("Rack elevation"), QObject::tr("%n rack(s)", nullptr, count_racks(racks)),
                            kRackHeight + (2 + static_cast<int>(equipment.size()) + (cut ? 1 : 0)) * kLine + 8, paint);
}

QWidget* network_diagram(const Cluster& cluster, std::size_t index) {
  const ComputeFabric& fabric = cluster.fabrics.at(index);
  int nodes = 0;
  for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
    for (const NodeGroup& group : *groups) nodes += group.fabric == index && group.nics > 0 ? group.spec.count : 0;
  }
  if (fabric.size.leaves == 0) return make_label(QObject::tr("One node needs no network."), Tone::kQuiet);
  constexpr int kPitch = 40;

  const FabricSize& size = fabric.size;
  std::vector<Tier> tiers{{QObject::tr("Cores: %L1"), size.cores},
                          {QObject::tr("Spines: %L1"), size.spines},
                          {size.spines > 0 ? QObject::tr("Leaves: %L1") : QObject::tr("Switches: %L1"), size.leaves},
                          {QObject::tr("Nodes: %L1"), nodes}};
  std::erase_if(tiers, [](const Tier& tier) { return tier.count == 0; });
  QString caption = QObject::tr("%1, %L2 links").arg(qt(fabric.fabric->name)).arg(size.node_links);
  if (size.spines > 0 && fabric.oversubscription > 1) caption += QObject::tr(", %L1:1").arg(fabric.oversubscription);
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
  return new ClusterDrawing(QObject::tr("Network"), caption, kPitch * static_cast<int>(tiers.size()) + 2, paint);
}

}  // namespace rackcast::ui
