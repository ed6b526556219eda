#include "ui/pages/plan/site_page.hpp"

#include <QHBoxLayout>
#include <QScrollArea>

#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

SitePage::SitePage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  rebuild_with_plan(document, this, [this] {
    build_room();
    build_costs();
  });
}

void SitePage::build_room() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  FieldForm plan(form);
  FieldForm site = plan.child("site");
  form.section(tr("Machine room"));
  site.rows({"country", "cooling", "max_it_kw", "max_racks", "max_rack_kw", "own_room"});
  form.advanced("room", [&] {
    site.rows({"rack_units", "max_rack_kg"});
    plan.optional_rows("failures", tr("Nodes never fail"), tr("Nodes fail at random, and jobs restart"));
  });
  column->addStretch();
}

void SitePage::build_costs() {
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  FieldForm site = FieldForm(form).child("site");
  form.section(tr("Running costs"), tr("Values in italics are typical for the country and the cooling. Type over them "
                                       "to use your own."));
  site.skip({"country", "cooling", "max_it_kw", "max_racks", "max_rack_kw", "own_room", "rack_units", "max_rack_kg"});
  site.other_rows();
  column->addStretch();
}

}  // namespace rackcast::ui
