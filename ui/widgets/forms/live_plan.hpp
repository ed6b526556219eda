#pragma once

#include <map>
#include <set>

#include "ui/widgets/forms/plan_paths.hpp"

namespace rackcast::ui {

/// A copy of the plan as it stands, for the parts of a form that follow edits: defaults, choices and counts.
class LivePlan {
 public:
  /// `catalog` must outlive this object.
  LivePlan(Plan plan, const Catalog& catalog) : plan_(std::move(plan)), context_{.catalog = &catalog} {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] std::optional<FieldPlace> find(const std::string& path);
  [[nodiscard]] bool is_set(const std::string& path);
  /// Returns the value that the models use for a key that is left out, if it follows from the rest of the plan: a
  /// number in the key's unit, or else the text of a choice or a description.
  [[nodiscard]] std::optional<FieldValue> resolved_default(const std::string& path);

 private:
  [[nodiscard]] const Catalog& catalog() const { return *context_.catalog; }
  [[nodiscard]] Site site() const;
  void resolve(const std::string& section);
  void resolve_site_keys();
  void resolve_scheduler_keys();
  void resolve_recorded_hardware();
  void resolve_money_keys();
  void resolve_hardware(const std::string& path, const Candidate& own, const ClusterSpec& whole);
  void resolve_group(const std::string& path, const NodeGroup& group, const Cluster& cluster);
  void resolve_holdings(const Cluster& estate);
  void put(const std::string& path, double number) { defaults_[path] = {.number = number}; }
  void put(const std::string& path, std::string text) { defaults_[path] = {.text = std::move(text)}; }

  Plan plan_;
  PlanContext context_;
  std::set<std::string> resolved_;  // the sections whose defaults have been worked out
  std::map<std::string, FieldValue> defaults_;
};

}  // namespace rackcast::ui
