#include "workloads/calendar.hpp"

#include <date/tz.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

std::chrono::seconds whole(Seconds time) { return std::chrono::seconds(std::llround(std::floor(time.value()))); }

Seconds offset_of(const date::sys_info& info) { return Seconds(static_cast<double>(info.offset.count())); }

date::year_month_day day_of(Seconds since_1970) {
  return date::floor<date::days>(date::sys_seconds(whole(since_1970)));
}

}  // namespace

TimeZone::TimeZone(const std::string& name) {
  if (name == "UTC") return;
  try {
    zone_ = date::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw InputError(fmt::format("unknown time zone {}. Use a name such as Europe/Amsterdam, America/New_York or UTC.",
                                 in_quotes(name)));
  }
}

Moment TimeZone::to_unix(Seconds wall_clock) const {
  if (zone_ == nullptr) return {wall_clock, wall_clock};
  const date::local_info info = zone_->get_info(date::local_seconds(whole(wall_clock)));
  const Seconds earlier = wall_clock - offset_of(info.first);
  return {earlier, info.result == date::local_info::ambiguous ? wall_clock - offset_of(info.second) : earlier};
}

Seconds TimeZone::to_wall_clock(Seconds unix_time) const {
  return zone_ == nullptr ? unix_time : unix_time + offset_of(zone_->get_info(date::sys_seconds(whole(unix_time))));
}

std::string iso_time(Seconds since_1970) {
  const auto day = day_of(since_1970);
  const auto second = (date::sys_seconds(whole(since_1970)) - date::sys_days(day)).count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), second / 3600,
                     second / 60 % 60, second % 60);
}

std::vector<Period> months_of(const Trace& trace) {
  std::vector<Period> months;
  const TimeZone zone(trace.time_zone);
  for (Seconds begin = trace.jobs.front().submit; begin <= trace.jobs.back().submit; begin = months.back().end) {
    if (!trace.origin) {
      months.push_back({fmt::format("month {}", months.size() + 1), begin, begin + 30 * kDay});
      continue;
    }
    const Seconds wall_clock = zone.to_wall_clock(begin + *trace.origin);
    const auto day = day_of(wall_clock);
    const date::sys_days next = (day.year() / day.month() + date::months(1)) / 1;
    const Seconds end = zone.to_unix(next.time_since_epoch().count() * kDay).later - *trace.origin;
    months.push_back({iso_time(wall_clock).substr(0, 7), begin, end});
  }
  return months;
}

Timeline::Timeline(Seconds begin, Seconds end, std::size_t bins)
    : begin_(begin), step_(std::max(end - begin, kSecond) / static_cast<double>(bins)), changes_(bins + 2) {}

void Timeline::add(Seconds from, Seconds to, double amount) {
  add_from(from, amount);
  add_from(to, -amount);
}

void Timeline::add_from(Seconds time, double amount) {
  const double position = std::clamp((time - begin_) / step_, 0.0, static_cast<double>(changes_.size() - 2));
  const auto bin = static_cast<std::size_t>(position);
  const double missed = position - static_cast<double>(bin);
  changes_[bin] += amount * (1 - missed);
  changes_[bin + 1] += amount * missed;
}

std::vector<double> Timeline::means(double capacity) const {
  std::vector<double> means(changes_.size() - 2);
  double level = 0;
  for (std::size_t bin = 0; bin < means.size(); ++bin) {
    level += changes_[bin];
    means[bin] = std::max(0.0, std::round(level / capacity * 1e6) / 1e6);
  }
  return means;
}

std::string today() { return iso_time(Seconds(static_cast<double>(std::time(nullptr)))).substr(0, 10); }

}  // namespace rackcast
