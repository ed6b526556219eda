#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace rackcast {

/// Where a value came from.
struct Provenance {
  std::string source;
  std::string as_of;  ///< as the source dates it: a day, a month, a range or "undated"
  std::string grade;  ///< A: the publisher's own; B: a maintained data set; C: second-hand; "fitted"; "estimate";
                      ///< "plan": the user's own; "measured": from a calibration profile

  [[nodiscard]] bool is_estimate() const { return grade == "estimate"; }
  [[nodiscard]] bool is_measured() const { return grade == "measured"; }
  [[nodiscard]] bool is_users() const { return grade == "plan"; }
  [[nodiscard]] static Provenance from_plan() { return {"the plan", "", "plan"}; }
  [[nodiscard]] static Provenance rule() { return {"Rackcast default", "", "estimate"}; }
  bool operator==(const Provenance&) const = default;
};

/// A catalogue value with the range that its sources give. Models use the middle of the range.
struct Fact {
  double low = 0;
  double high = 0;
  Provenance provenance;

  [[nodiscard]] double value() const { return (low + high) / 2; }
  [[nodiscard]] int count() const { return static_cast<int>(low); }
};

struct Price : Fact {
  std::string currency;
};

/// A value that a plan left out and that a result therefore has to declare.
struct Assumption {
  std::string name;
  std::string value;
  Provenance provenance;
  std::string topic;  ///< what rests on it: "queue", "speed", "hardware", "power", "site", "money" or "cloud"

  bool operator==(const Assumption&) const = default;
};

/// Gives a topic to those that have none yet.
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
