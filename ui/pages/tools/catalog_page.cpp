#include "ui/pages/tools/catalog_page.hpp"

#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QVBoxLayout>

#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/money_report.hpp"
#include "ui/widgets/plan_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {

CatalogPage::CatalogPage(PlanDocument& document) : document_(document) {
  std::tie(browser_, entries_) = make_columns(this, 5, 4);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_browser(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_entries(); }));
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] {
    if (shown_ != document_.catalog().entries) build_browser();
  }));
}

void CatalogPage::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    QMessageBox box(QMessageBox::Warning, tr("Nothing was changed"), error.what(), QMessageBox::Ok, this);
    box.setTextFormat(Qt::PlainText);
    box.exec();
  }
}

void CatalogPage::build_browser() {
  shown_ = document_.catalog().entries;
  std::vector<CatalogEntry> values = catalog_values(shown_);
  std::erase_if(values, [this](const CatalogEntry& value) { return value.kind != kind_; });
  std::vector<std::string> ids;
  for (const CatalogEntry& value : values) {
    if (ids.empty() || ids.back() != value.id) ids.push_back(value.id);
  }
  if (std::ranges::count(ids, id_) == 0) id_ = ids.front();
  const TextTable all = records_table(values, kind_);
  std::erase_if(values, [this](const CatalogEntry& value) { return value.id != id_; });

  QVBoxLayout* column = refill(browser_);
  PlanForm form(document_, column);
  form.section(tr("Catalogue"), tr("The values that this plan uses, including your overrides."));
  form.row(tr("Kind"), form.choice_box(
                           kind_, plain_choices(catalog_kinds()), {},
                           [this](Plan&, const std::string& kind) { kind_ = kind; }, true));
  form.row(tr("Record"),
           form.choice_box(id_, plain_choices(ids), {}, [this](Plan&, const std::string& id) { id_ = id; }, true));
  TextTable record = entries_table(id_, values);
  record.header.erase(record.header.begin());
  record.alignment.erase(0, 1);
  for (auto& row : record.rows) row.erase(row.begin());
  column->addWidget(new TextTableView(record));
  add_table(column, all);
  column->addStretch();
}

void CatalogPage::copy_to_personal() {
  attempt([this] {
    document_.edit_personal([this](std::vector<CatalogEntry>& entries) {
      for (const CatalogEntry& entry : document_.plan().catalog) put_entry(entries, entry);
    });
  });
}

void CatalogPage::move_personal_to_plan() {
  const QString question = tr("Its entries will then exist only in this plan, which you must save. Continue?");
  if (QMessageBox::question(this, tr("Empty the personal catalogue"), question) != QMessageBox::Yes) return;
  attempt([this] {
    std::vector<CatalogEntry> moved;
    document_.edit_personal([&](std::vector<CatalogEntry>& entries) { moved.swap(entries); });
    document_.restructure([&](Plan& plan) {
      for (const CatalogEntry& entry : plan.catalog) put_entry(moved, entry);
      plan.catalog = moved;
    });
  });
}

void CatalogPage::add_personal(PlanForm& form) {
  const std::vector<CatalogEntry>& personal = document_.base().entries;
  form.section(tr("Your personal catalogue"),
               tr("It applies to every new plan, and is stored in %1.").arg(qt(personal_catalog_file().string())));
  if (!personal.empty()) form.add(new TextTableView(entries_table("Your personal catalogue", personal)));
  std::vector<std::pair<QString, std::function<void()>>> buttons{
      {tr("Copy this plan's entries into it"), [this] { copy_to_personal(); }}};
  if (!personal.empty())
    buttons.emplace_back(tr("Move its entries to this plan…"), [this] { move_personal_to_plan(); });
  form.add(button_row(buttons));
}

void CatalogPage::add_kept_prices(PlanForm& form) {
  const auto& prices = document_.plan().prices;
  if (!prices) {
    form.section(tr("Kept prices"),
                 tr("Saving a plan stores the prices that it uses, so that an upgrade does not change them."));
    return;
  }
  const auto changes = price_changes(document_.plan(), document_.base());
  form.section(tr("Kept prices"),
               changes.empty()
                   ? tr("The plan keeps the prices of %1. They still match the catalogue.").arg(qt(prices->date))
                   : tr("The plan keeps the prices of %1, and these have changed since.").arg(qt(prices->date)));
  if (!changes.empty()) form.add(new TextTableView(changes_table(changes)));
  form.add(button_row({{tr("Update to current prices"), [this] {
                          attempt([&] {
                            Plan fresh = document_.plan();
                            refresh_prices(fresh, document_.base(), today());
                            document_.restructure([&](Plan& plan) { plan = fresh; });
                          });
                        }}}));
}

void CatalogPage::build_entries() {
  const std::string currency = document_.plan().currency.value_or(kDefaultCurrency);
  QVBoxLayout* column = refill(entries_);
  PlanForm form(document_, column);
  form.section(tr("This plan's catalogue entries"),
               tr("Each entry overrides one value on the left. To add a record, enter a new id, "
                  "the field based_on, and the most similar record as the value."));
  const CatalogEntry fresh{"gpu", "L40S", "price", "8000", currency, {"your own figure", today(), "plan"}};
  form.list(at(&Plan::catalog), {tr("Kind"), tr("Id"), tr("Field"), tr("Value"), tr("Currency"), tr("Source")},
            tr("Add an entry"), fresh, 0, [&](auto entry) {
              return std::vector{form.choice(at(entry, &CatalogEntry::kind), plain_choices(catalog_kinds())),
                                 form.text(at(entry, &CatalogEntry::id)),
                                 form.text(at(entry, &CatalogEntry::field)),
                                 form.text(at(entry, &CatalogEntry::value)),
                                 form.text(at(entry, &CatalogEntry::currency), tr("not a price")),
                                 form.text(at(entry, &CatalogEntry::provenance, &Provenance::source))};
            });
  const auto import = [this] {
    const QString file = QFileDialog::getOpenFileName(this, tr("Import a quote or price list"), {},
                                                      tr("CSV files (*.csv);;All files (*)"));
    if (file.isEmpty()) return;
    attempt([&] {
      const auto entries = read_price_list(file.toStdString(), std::nullopt, document_.catalog());
      document_.restructure([&](Plan& plan) {
        for (const CatalogEntry& entry : entries) put_entry(plan.catalog, entry);
      });
    });
  };
  form.add(button_row({{tr("Import a quote or price list…"), import}}));
  add_kept_prices(form);
  add_personal(form);
  column->addStretch();
}

}  // namespace rackcast::ui
