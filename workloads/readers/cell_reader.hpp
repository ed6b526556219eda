#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/calendar.hpp"
#include "workloads/readers/read_trace.hpp"

namespace rackcast::readers {

/// True for the many ways to write "no value": empty, None, Unknown, N/A, NULL, NaN, "-".
[[nodiscard]] bool is_blank(std::string_view text);

/// Reads the numbers, durations and times of one file. Some spellings have two meanings (01/02/2026, 1.234). They are
/// read one way at first, while the file's other cells give evidence; `settle` then says whether that was right.
class CellReader {
 public:
  /// Throws InputError for an option that it does not know.
  explicit CellReader(const ReadOptions& options);

  /// In a file that semicolons divide, a point is as likely to group thousands as to mark decimals.
  void doubt_points() { doubt_points_ = true; }

  [[nodiscard]] std::optional<double> number(std::string_view text);
  /// A number of `unit`s (seconds if there is none), [D-]HH:MM:SS, "2 days 03:00:00" or "1h 30m".
  /// 12:30 is read only where `unit` says whether it starts with hours or minutes.
  [[nodiscard]] std::optional<Seconds> duration(std::string_view text, std::optional<Seconds> unit);
  /// A written date, or a number of `unit`s on the file's own clock.
  [[nodiscard]] std::optional<Moment> moment(std::string_view text, std::optional<Seconds> unit);
  [[nodiscard]] bool saw_dates() const { return saw_dates_; }

  /// True where the file must be read again, now that its spelling is known. Throws InputError, naming the line and
  /// the option to give, where the file leaves it open.
  [[nodiscard]] bool settle(std::string_view text, const std::string& file);

 private:
  /// A question with two answers. The first is assumed until the evidence is in.
  struct Question {
    bool settled = false;
    bool second = false;
    bool seen_first = false;
    bool seen_second = false;
    std::string doubtful_cell;

    /// Returns whether the answer changed, or nothing where the evidence does not decide.
    std::optional<bool> decide();
  };

  [[nodiscard]] std::optional<double> number_with_marks(std::string_view text);
  [[nodiscard]] std::optional<Seconds> duration_in_words(std::string_view text);

  TimeZone zone_;
  Question month_first_;
  Question decimal_comma_;
  bool doubt_points_ = false;
  bool saw_dates_ = false;
};

}  // namespace rackcast::readers
