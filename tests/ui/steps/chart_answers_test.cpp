#include <QCategoryAxis>
#include <QXYSeries>
#include <cmath>

#include "tests/ui/session.hpp"
#include "ui/charts/charts.hpp"
#include "ui/widgets/chart_view.hpp"

namespace rackcast::test {
namespace {

/// Two candidates with made-up results.
Comparison two_options() {
  Comparison comparison{.currency = "EUR"};
  for (const double size : {1, 2}) {
    CandidateResult& c = comparison.candidates.emplace_back();
    c.name = size == 1 ? "Small" : "<Large>";
    c.timeline_step_s = 86'400;
    c.busy_it_kw_timeline = {10 * size, 12 * size, 14 * size, 16 * size, 18 * size};
    c.cost_items = {{"Servers", Money(1e6 * size), {}, CostKind::kServers},
                    {"Energy", Money(2e5), {}, CostKind::kEnergy}};
    c.tco = Money(1e6 * size + 2e5);
  }
  return comparison;
}

/// Returns the tooltip at a place in the plot, given as shares of its width and height from the top left.
std::string hovered(ui::ChartView& view, double across, double down) {
  view.resize(800, 400);
  view.show();
  Driver::settle();
  const QRectF area = view.chart()->plotArea();
  return view.describe(QPointF(area.left() + across * area.width(), area.top() + down * area.height()).toPoint())
      .toStdString();
}

}  // namespace

TEST_CASE_METHOD(PrivateApplication, "hovering anywhere in the power chart gives every line, with the room's limit") {
  Comparison comparison = two_options();
  comparison.room_limit_kw = 60;
  ui::ChartView view(ui::power_chart(comparison));
  CHECK(hovered(view, 0.5, 0.95) ==
        "Time: 2.5 days\nIT power\nSmall: 14 kW\n<Large>: 28 kW\nRoom limit, on nameplate power: 60 kW");
  CHECK(qobject_cast<QValueAxis*>(ui::axis_of(view.chart(), Qt::Vertical))->max() > 60);
}

TEST_CASE_METHOD(PrivateApplication,
                 "the cost chart has a bar for renting, and a bar's tooltip has its parts and total") {
  Comparison comparison = two_options();
  comparison.rent = {.provider = "Nebius",
                     .items{{"On demand", Money(3e6), {}, CostKind::kOnDemand},
                            {"Storage", Money(4e5), {}, CostKind::kStorage},
                            {"Credits", Money(-1e5), {}, CostKind::kCredits},
                            {"Staff", Money(2e5), {}, CostKind::kStaff}}};
  comparison.candidates[0].cost_items.push_back({"Residual value", Money(-1e5), {}, CostKind::kResidualValue});
  ui::ChartView view(ui::cost_chart(comparison));
  CHECK_THAT(hovered(view, 0.9, 0.1), Contains("Small\nServers: EUR 1 million") && Contains("Total: EUR 1.1 million"));
  CHECK(hovered(view, 0.1, 0.9) ==
        "Rent from Nebius\nCloud: EUR 3.3 million\nStaff: EUR 200,000\nTotal: EUR 3.5 million");
}

TEST_CASE_METHOD(PrivateApplication, "a break-even is marked only where the drawn lines cross") {
  const auto [rent, reported, marks] =
      GENERATE(std::tuple{CostLine{0, 200}, 0.5, 1}, std::tuple{CostLine{150, 200}, 0.0, 0},
               std::tuple{CostLine{0, 50}, 0.9, 0}, std::tuple{CostLine{0, 50}, 2.0, 0});
  Comparison comparison = two_options();
  comparison.candidates[0].own_line = {100, 0};
  comparison.candidates[0].rent_line = rent;
  comparison.candidates[0].break_even_utilization = reported;
  const std::unique_ptr<QChart> chart(ui::own_or_rent_chart(comparison, 0));
  CHECK(std::ranges::count(chart->series(), QAbstractSeries::SeriesTypeScatter, &QAbstractSeries::type) == marks);
}

TEST_CASE_METHOD(PrivateApplication, "the search draws waits on a logarithmic axis, and a wait of zero inside it") {
  Comparison front = two_options();
  front.candidates[0].wait_s = front.candidates[0].worst_wait_s = WaitSummary{.p95 = 100'000};
  front.candidates[1].wait_s = front.candidates[1].worst_wait_s = WaitSummary{};
  const std::unique_ptr<QChart> chart(ui::front_chart(front, true));
  const auto* axis = qobject_cast<QValueAxis*>(ui::axis_of(chart.get(), Qt::Vertical));
  const auto& designs = *qobject_cast<QXYSeries*>(chart->series().front());
  REQUIRE(designs.count() == 2);
  CHECK(designs.at(0).y() == Approx(5));
  CHECK(designs.at(0).y() < axis->max());
  CHECK(designs.at(1).y() > axis->min());
  CHECK_THAT(ui::read_point(chart.get(), designs, 1).text().toStdString(), Contains("Wait: 0 s"));
}

}  // namespace rackcast::test
