#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace rackcast {

/// The source of a value, its date, and how reliable it is.
struct Provenance {
  std::string source;
  std::string as_of;  ///< the date that the source gives: a day, a month, a range or "undated"
  /// "A" for the publisher's own figure, "B" for a maintained data set, "C" for a third-party source, "fitted",
  /// "estimate", "plan" for the user's own figure, or "measured" for a value from a calibration profile.
  std::string grade;

  [[nodiscard]] bool is_estimate() const { return grade == "estimate"; }
  [[nodiscard]] bool is_measured() const { return grade == "measured"; }
  /// Returns whether the user supplied the value.
  [[nodiscard]] bool is_users() const { return grade == "plan"; }
  [[nodiscard]] static Provenance from_plan() { return {"the plan", "", "plan"}; }
  /// Returns the provenance of a default that is built into the code and has no outside source.
  [[nodiscard]] static Provenance rule() { return {"Rackcast default", "", "estimate"}; }
  bool operator==(const Provenance&) const = default;
};

/// A catalogue value with the range that its sources give. Models use the middle of the range.
struct Fact {
  double low = 0;
  double high = 0;
  Provenance provenance;

  /// Returns the midpoint of the range.
  [[nodiscard]] double value() const { return (low + high) / 2; }
  /// Returns the low end of the range as an integer, for values such as a number of ports.
  [[nodiscard]] int count() const { return static_cast<int>(low); }
};

struct Price : Fact {
  std::string currency;
};

/// A default that was used because the plan gives no value. Results list these so that users can check them.
struct Assumption {
  std::string name;
  std::string value;
  Provenance provenance;
  std::string topic;  ///< what it affects: "queue", "speed", "hardware", "power", "site", "money" or "cloud"
  std::string path;   ///< the plan key that would replace it, such as "site.pue"; may be empty

  bool operator==(const Assumption&) const = default;
};

/// Sets the topic of every assumption in the list that does not have one yet.
inline void set_topic(std::vector<Assumption>& list, const char* topic) {
  for (Assumption& assumption : list) {
    if (assumption.topic.empty()) assumption.topic = topic;
  }
}

/// Adds an assumption unless the list already holds it.
inline void assume(std::vector<Assumption>& list, Assumption assumption) {
  if (std::find(list.begin(), list.end(), assumption) == list.end()) list.push_back(std::move(assumption));
}

}  // namespace rackcast
