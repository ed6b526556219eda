#include "ui/pages/tools/catalog_page.hpp"

#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QVBoxLayout>

#include "hardware_db/catalog/entry_reader.hpp"
#include "simcore/planning/plan/price_import/price_import.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/money_report.hpp"
#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

/// Returns the editor of an entry's value. While the text is refused, the plan has the value that was first shown.
QWidget* entry_value_box(PlanForm& form, PlanDocument& document, std::size_t index) {
  const std::string& shown = form.shown_plan().catalog.at(index).value;
  auto* box = new QLineEdit(qt(shown));
  box->setCursorPosition(0);
  QObject::connect(box, &QLineEdit::textChanged, &document, [box, index, shown, &document](const QString& text) {
    CatalogEntry entry = document.plan().catalog.at(index);
    entry.value = text.trimmed().toStdString();
    QString problem;
    try {
      entry = EntryReader(document.base()).read(entry, decimal_mark_in(box->locale()));
      document.edit([&](Plan& plan) { plan.catalog.at(index) = entry; }, box);
      problem = document.problem().section(": ", 2);  // after the plan's name and the key
    } catch (const InputError& error) {
      document.edit([&](Plan& plan) { plan.catalog.at(index).value = shown; }, box);
      problem = error.what();
    }
    show_field_error(box, problem.left(1).toUpper() + problem.mid(1));
  });
  return box;
}

/// Says how many values came from SkyPilot files, since the lists of entries leave those out.
void add_imported_count(PlanForm& form, const std::vector<CatalogEntry>& entries) {
  const auto count = std::ranges::count_if(entries, is_imported_offer);
  if (count == 0) return;
  form.add(make_label(
      QObject::tr("There are also %L1 values from SkyPilot files. The kind \"offer\" shows them.").arg(count),
      Tone::kQuiet));
}

}  // namespace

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
    document_.edit_personal(
        [this](std::vector<CatalogEntry>& entries) { put_entries(entries, document_.plan().catalog); });
  });
}

void CatalogPage::move_personal_to_plan() {
  const QString question = tr("Its entries will then exist only in this plan, which you must save. Continue?");
  if (QMessageBox::question(this, tr("Empty the personal catalogue"), question) != QMessageBox::Yes) return;
  attempt([this] {
    std::vector<CatalogEntry> moved;
    document_.edit_personal([&](std::vector<CatalogEntry>& entries) { moved.swap(entries); });
    document_.restructure([&](Plan& plan) {
      put_entries(moved, plan.catalog);
      plan.catalog = moved;
    });
  });
}

void CatalogPage::add_personal(PlanForm& form) {
  const std::vector<CatalogEntry>& personal = document_.base().entries;
  form.section(tr("Your personal catalogue"),
               tr("It applies to every new plan, and is stored in %1.").arg(qt(personal_catalog_file().string())));
  std::vector<CatalogEntry> listed = personal;
  std::erase_if(listed, is_imported_offer);
  if (!listed.empty()) form.add(new TextTableView(entries_table("Your personal catalogue", listed)));
  add_imported_count(form, personal);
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

void CatalogPage::import_file() {
  const QString file = QFileDialog::getOpenFileName(this, tr("Import a quote, a price list or a SkyPilot file"), {},
                                                    tr("CSV files (*.csv);;All files (*)"));
  if (file.isEmpty()) return;
  attempt([&] {
    PriceImport imported;
    try {
      imported = import_prices(file.toStdString(), {}, document_.catalog());
    } catch (const ProviderNeeded&) {
      QStringList known;
      for (const std::string& id : document_.catalog().providers.ids()) known << qt(id);
      bool accepted = false;
      const QString provider =
          QInputDialog::getItem(this, tr("Cloud provider"), tr("Whose prices are these?"), known, 0, true, &accepted);
      if (!accepted) return;
      imported = import_prices(file.toStdString(), {.provider = provider.toStdString()}, document_.catalog());
    }
    document_.restructure([&](Plan& plan) { put_entries(plan.catalog, imported.entries); });
    QStringList lines{qt(imported.summary)};
    for (const std::string& note : imported.notes) lines << qt(note);
    lines.removeAll({});
    if (lines.isEmpty()) return;
    QMessageBox box(QMessageBox::Information, tr("Prices imported"), lines.join("\n\n"), QMessageBox::Ok, this);
    box.setTextFormat(Qt::PlainText);
    box.exec();
  });
}

void CatalogPage::add_plan_entries(PlanForm& form) {
  form.section(tr("This plan's catalogue entries"),
               tr("Each entry overrides one value on the left. To add a record, enter a new id, "
                  "the field based_on, and the most similar record as the value."));
  const std::vector<CatalogEntry>& entries = form.shown_plan().catalog;
  std::vector<std::size_t> places;
  std::vector<std::vector<QWidget*>> rows;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (is_imported_offer(entries[index])) continue;
    const auto entry = [index](Plan& plan) -> CatalogEntry& { return plan.catalog.at(index); };
    places.push_back(index);
    rows.push_back({form.choice(at(entry, &CatalogEntry::kind), plain_choices(catalog_kinds())),
                    form.text(at(entry, &CatalogEntry::id)), form.text(at(entry, &CatalogEntry::field)),
                    entry_value_box(form, document_, index),
                    form.text(at(entry, &CatalogEntry::currency), tr("not a price")),
                    form.text(at(entry, &CatalogEntry::provenance, &Provenance::source))});
  }
  form.grid({tr("Kind"), tr("Id"), tr("Field"), tr("Value"), tr("Currency"), tr("Source")}, rows, !rows.empty(),
            [places](Plan& plan, std::size_t row) {
              plan.catalog.erase(plan.catalog.begin() + static_cast<std::ptrdiff_t>(places.at(row)));
            });
  const std::string currency = document_.plan().currency.value_or(kDefaultCurrency);
  const CatalogEntry fresh{"gpu", "L40S", "price", "8000", currency, {"your own figure", today(), "plan"}};
  form.add_button(tr("Add an entry"), [fresh](Plan& plan) { plan.catalog.push_back(fresh); });
  add_imported_count(form, entries);
  if (rows.size() < entries.size())
    form.add_button(tr("Remove the imported offers"),
                    [](Plan& plan) { std::erase_if(plan.catalog, is_imported_offer); });
}

void CatalogPage::build_entries() {
  QVBoxLayout* column = refill(entries_);
  PlanForm form(document_, column);
  add_plan_entries(form);
  form.add(button_row({{tr("Import a quote or price list…"), [this] { import_file(); }}}));
  add_kept_prices(form);
  add_personal(form);
  column->addStretch();
}

}  // namespace rackcast::ui
