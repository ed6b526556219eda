#include "ui/plan_document.hpp"

#include "simcore/planning/prices.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {

QByteArray PlanDocument::text() const { return QByteArray::fromStdString(to_json_text(plan_, {})); }

PlanDocument::PlanDocument() {
  try {
    base_ = personal_catalog();
  } catch (const InputError& error) {
    base_problem_ = error.what();
  }
  catalog_ = std::make_shared<const Catalog>(base_);
}

void PlanDocument::set_personal(const std::vector<CatalogEntry>& entries) {
  if (!base_problem_.isEmpty()) throw InputError(base_problem_.toStdString());  // saving would overwrite it
  save_entries(entries, personal_catalog_file());
  base_ = Catalog::with(entries);
  restructure([](Plan&) {});
}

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
    catalog_ = catalog_of(plan_, base_);
    [[maybe_unused]] const Plan sound = parse_plan(to_json_text(plan_, {}), "The plan", {}, base_);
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
  Plan kept = plan_;
  keep_prices(kept, base_, today());
  save_plan(kept, path.toStdString());
  saved_ = plan_ = kept;
  path_ = path;
  Q_EMIT saved();
}

}  // namespace rackcast::ui
