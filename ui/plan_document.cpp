#include "ui/plan_document.hpp"

namespace rackcast::ui {

QByteArray PlanDocument::text() const { return QByteArray::fromStdString(to_json_text(plan_, {})); }

void PlanDocument::open(Plan plan, const QString& path) {
  path_ = path;
  saved_ = plan;
  restructure([&](Plan& current) { current = std::move(plan); });
  Q_EMIT opened();
}

void PlanDocument::edit(const Edit& change) {
  change(plan_);
  problem_.clear();
  try {
    [[maybe_unused]] const Plan sound = parse_plan(to_json_text(plan_, {}), "The plan", {}, Catalog::built_in());
  } catch (const InputError& error) {
    problem_ = error.what();
  }
  Q_EMIT changed();
}

void PlanDocument::restructure(const Edit& change) {
  edit(change);
  Q_EMIT restructured();
}

void PlanDocument::save(const QString& path) {
  if (!problem_.isEmpty()) throw InputError(problem_.toStdString());
  save_plan(plan_, path.toStdString());
  saved_ = plan_;
  path_ = path;
  Q_EMIT saved();
}

}  // namespace rackcast::ui
