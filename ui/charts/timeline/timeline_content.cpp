#include "ui/charts/timeline/timeline_content.hpp"

#include <QLocale>
#include <QObject>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "ui/charts/chart_parts.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::ui {
namespace {

/// Names a time that is given in years from the start, such as "month 7 of year 2".
QString moment_name(double time) {
  const int months = month_at(time) - 1;
  return months % 12 == 0 ? QObject::tr("the start of year %1").arg(months / 12 + 1)
                          : QObject::tr("month %1 of year %2").arg(months % 12 + 1).arg(months / 12 + 1);
}

TimelineBar timeline_bar(const FleetEntry& entry, const std::string& currency) {
  TimelineBar bar{entry, localized(qt(fleet_entry_name(entry)))};
  QStringList lines{bar.name};
  if (!entry.owned) {
    const QString price = localized(qt(in_words(entry.price, currency)));
    // An order's total is higher, because it also has networks, racks, tax and inflation.
    bar.note = (entry.nodes > 0  ? QObject::tr("%1 for nodes")
                : entry.gpus > 0 ? QObject::tr("%1 for GPUs")
                                 : QObject::tr("%1 for storage"))
                   .arg(price);
    lines << QObject::tr("Ordered in year %1: %2, at today's prices").arg(entry.buy_year).arg(bar.note)
          << QObject::tr("In service from %1").arg(moment_name(entry.in_service));
  } else if (entry.age_years) {
    bar.note = *entry.age_years == 1 ? QObject::tr("1 year old") : QObject::tr("%L1 years old").arg(*entry.age_years);
    lines << QObject::tr("Already owned, and %1 today").arg(bar.note);
  } else {
    if (entry.tier.empty()) bar.note = QObject::tr("age unknown");
    lines << QObject::tr("Already owned");
  }
  const double warranty = entry.warranty_end.value_or(0);
  lines << (warranty > entry.in_service ? QObject::tr("Under warranty until %1").arg(moment_name(warranty))
                                        : QObject::tr("Out of warranty"));
  if (entry.out_of_service) {
    lines << (entry.retired_early ? QObject::tr("Retired early, from %1") : QObject::tr("Retired from %1"))
                 .arg(moment_name(*entry.out_of_service));
  }
  bar.description = lines.join('\n');
  return bar;
}

void add_timeline_bars(TimelineContent& content, std::vector<FleetEntry> fleet, const std::string& currency,
                       std::size_t most) {
  if (fleet.size() > most) {
    std::ranges::stable_partition(fleet, [](const FleetEntry& entry) { return !entry.owned || entry.retire_year; });
    content.left_out = QObject::tr("%L1 more not shown").arg(fleet.size() - most);
    fleet.resize(most);
  }
  std::ranges::stable_sort(fleet, {}, [](const FleetEntry& entry) {
    return std::tuple(entry.buy_year, !entry.tier.empty(), entry.gpu.empty());
  });
  for (const FleetEntry& entry : fleet) content.bars.push_back(timeline_bar(entry, currency));
}

std::vector<TimelineRow> timeline_rows(const Comparison& comparison, const std::vector<YearResult>& years) {
  using Year = const YearResult&;
  using Text = std::pair<std::string, bool>;
  std::vector<TimelineRow> rows;
  const auto add = [&](const QString& label, const std::function<Text(Year)>& cell) {
    TimelineRow& row = rows.emplace_back(TimelineRow{label});
    for (const YearResult& year : years) {
      const auto [text, is_fault] = cell(year);
      row.cells.push_back({localized(qt(text)), is_fault});
    }
  };
  add(QObject::tr("GPUs and their offered load"), [](Year y) {
    return Text{y.gpus == 0 ? "0" : grouped(y.gpus) + " at " + percent(y.offered_load), y.overloaded};
  });
  if (std::ranges::any_of(years, [](Year y) { return y.cloud_share > 0; }))
    add(QObject::tr("Work run in the cloud"), [](Year y) { return Text{percent(y.cloud_share), false}; });
  if (std::ranges::any_of(years, [](Year y) { return y.jobs_unrunnable > 0; })) {
    add(QObject::tr("Jobs that cannot run"),
        [](Year y) { return Text{grouped(static_cast<double>(y.jobs_unrunnable)), y.jobs_unrunnable > 0}; });
  }
  add(QObject::tr("95% of jobs start within"), [](Year y) {
    if (y.overloaded) return Text{"unbounded", true};
    return Text{y.wait_s ? in_words(Seconds(y.wait_s->p95)) : kNoFigure, false};
  });
  for (std::size_t index = 0; !years.empty() && index < years.front().targets.size(); ++index) {
    const TargetYear& target = years.front().targets[index];
    add(QObject::tr("Target %1: %2").arg(localized(qt(in_words(Seconds(target.limit_s)))), qt(target_scope(target))),
        [index](Year y) {
          return Text{target_wait_text(y, index), index < y.targets.size() && !y.targets[index].met};
        });
  }
  const auto room = comparison.room_limit_kw;
  add(room ? QObject::tr("Power (kW; the room has %L1)").arg(*room) : QObject::tr("Power (kW)"), [room](Year y) {
    const bool is_over = room && y.it_kw > *room;
    return Text{grouped(y.it_kw, 1) + (is_over ? " (over)" : ""), is_over};
  });
  add(QObject::tr("Bottleneck"), [](Year y) { return Text{bottleneck_name(y.bottleneck), false}; });
  return rows;
}

QString year_description(const TimelineContent& content, const TimelineYear& year, std::size_t index) {
  const auto hours = [&](double value) {
    return QObject::tr("%1 %2 hours").arg(QLocale().toString(value, 'f', 0), content.reference_gpu);
  };
  QStringList lines{(year.overloaded ? QObject::tr("Year %1, overloaded") : QObject::tr("Year %1")).arg(index + 1),
                    QObject::tr("Demand: %1").arg(hours(year.demand)),
                    QObject::tr("Capacity: %1").arg(hours(year.capacity))};
  if (year.baseline_capacity) lines << QObject::tr("Capacity of the baseline: %1").arg(hours(*year.baseline_capacity));
  for (const TimelineRow& row : content.rows) lines << row.label + ": " + row.cells[index].text;
  return lines.join('\n');
}

}  // namespace

TimelineContent timeline_content(const Comparison& comparison, std::size_t candidate, std::size_t most_bars) {
  const CandidateResult& result = comparison.candidates.at(candidate);
  TimelineContent content{.title = QObject::tr("Fleet timeline: %1").arg(qt(result.name)),
                          .reference_gpu = qt(comparison.reference_gpu),
                          .colour = candidate_colour(comparison, candidate),
                          .length = comparison.years,
                          .rows = timeline_rows(comparison, result.by_year)};
  add_timeline_bars(content, result.fleet, comparison.currency, most_bars);
  for (std::size_t index = 0; index < result.by_year.size(); ++index) {
    const YearResult& facts = result.by_year[index];
    TimelineYear year{facts.demand_gpu_hours, facts.capacity_gpu_hours, {}, facts.overloaded};
    if (const auto& baseline = comparison.baseline; baseline && !result.is_baseline && index < baseline->by_year.size())
      year.baseline_capacity = baseline->by_year[index].capacity_gpu_hours;
    year.description = year_description(content, year, index);
    content.years.push_back(year);
  }
  return content;
}

std::string timeline_csv(const TimelineContent& content) {
  std::string text;
  const auto line = [&](const QString& series, const QString& name, const std::string& value) {
    text += csv_cell(series.toStdString()) + ',' + csv_cell(name.toStdString()) + ',' + value + '\n';
  };
  const auto number = [&](const QString& series, const QString& name, std::optional<double> value) {
    if (value) line(series, name, QString::number(*value, 'g', 10).toStdString());
  };
  line(QObject::tr("Series"), QObject::tr("Name"), csv_cell(QObject::tr("Value").toStdString()));
  for (const TimelineBar& bar : content.bars) {
    const FleetEntry& entry = bar.entry;
    if (!entry.owned) number(QObject::tr("Ordered in year"), bar.name, entry.buy_year);
    if (!entry.owned) number(QObject::tr("Price"), bar.name, entry.price.amount());
    number(QObject::tr("In service after (years)"), bar.name, entry.in_service);
    number(QObject::tr("Warranty ends after (years)"), bar.name, entry.warranty_end);
    number(QObject::tr("Retired from year"), bar.name, entry.retire_year);
  }
  for (std::size_t index = 0; index < content.years.size(); ++index) {
    const TimelineYear& year = content.years[index];
    const QString name = QObject::tr("Year %1").arg(index + 1);
    number(QObject::tr("Demand (%1 hours)").arg(content.reference_gpu), name, year.demand);
    number(QObject::tr("Capacity (%1 hours)").arg(content.reference_gpu), name, year.capacity);
    number(QObject::tr("Capacity of the baseline (%1 hours)").arg(content.reference_gpu), name, year.baseline_capacity);
    for (const TimelineRow& row : content.rows) line(row.label, name, csv_cell(row.cells[index].text.toStdString()));
  }
  return text;
}

}  // namespace rackcast::ui
