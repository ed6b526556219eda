#include "ui/pages/tools/catalog_page.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QVBoxLayout>

#include "hardware_db/catalog/entry_reader.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/price_import/own_figure.hpp"
#include "simcore/planning/plan/price_import/price_import.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/money_report.hpp"
#include "simcore/reports/procurement_text.hpp"
#include "ui/pages/tools/catalog_labels.hpp"
#include "ui/pages/tools/new_gpu_form.hpp"
#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/wrapped_table_view.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

constexpr int kFieldKeyRole = Qt::UserRole + 1;

bool is_hourly_price(const CatalogEntry& entry) { return entry.kind == "offer" && entry.field == "usd_per_hour"; }

/// Returns the label of one of the plan's entries. That of an instance's price says what is paid in the plan's
/// currency.
QString entry_label(const Plan& plan, std::size_t index, const Catalog& catalog) {
  if (index >= plan.catalog.size()) return {};
  const CatalogEntry& entry = plan.catalog[index];
  QString label = qt(entry.id + ": " + catalog_field_label(entry.field));
  const auto paid = is_hourly_price(entry) ? own_figure(plan, "offer:" + entry.id, {}, catalog) : std::nullopt;
  if (!paid) return label;
  return QObject::tr("%1. You pay %2 %L3 per hour.")
      .arg(label, qt(plan.currency.value_or(kDefaultCurrency)))
      .arg(paid->value(), 0, 'f', 2);
}

/// Returns the editor of an entry's value. While the text is refused, the plan has the value that was first shown.
QWidget* entry_value_box(PlanForm& form, PlanDocument& document, std::size_t index) {
  const std::string& shown = form.shown_plan().catalog.at(index).value;
  // A quote for an instance is stored in dollars, with the many digits that turn it back into what was typed.
  const auto dollars = is_hourly_price(form.shown_plan().catalog.at(index)) ? to_number(shown) : std::nullopt;
  auto* box = new QLineEdit(dollars && shown.size() > 6 ? QString::number(*dollars, 'f', 4) : qt(shown));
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
    show_field_error(box, for_window(with_capital(problem)));
  });
  return box;
}

/// Puts labels in place of the keys in the second column of a table of entries.
TextTable with_field_labels(TextTable table) {
  for (std::vector<std::string>& row : table.rows) row.at(1) = catalog_field_label(row.at(1));
  return table;
}

/// Adds a table of entries. Its last column numbers the sources, which are listed in full beneath it.
void add_with_sources(PlanForm& form, TextTable table) {
  QStringList sources;
  for (std::vector<std::string>& row : table.rows) {
    if (row.back().empty()) continue;
    if (!sources.contains(qt(row.back()))) sources << qt(row.back());
    row.back() = '[' + std::to_string(sources.indexOf(qt(row.back())) + 1) + ']';
  }
  for (qsizetype index = 0; index < sources.size(); ++index) sources[index].prepend(QString("[%1] ").arg(index + 1));
  form.add(new WrappedTableView(table));
  QLabel* list = make_label(sources.join('\n'), Tone::kQuiet);
  list->setObjectName("sources");
  list->setMinimumWidth(100);  // a long address must not widen the page
  form.add(list);
}

/// Says how many values came from SkyPilot files, since the lists of entries leave those out.
void add_imported_count(PlanForm& form, const std::vector<CatalogEntry>& entries) {
  const auto count = std::ranges::count_if(entries, is_imported_offer);
  if (count == 0) return;
  form.add(make_label(
      QObject::tr("There are also %L1 values from SkyPilot files. The kind \"Cloud instances\" shows them.").arg(count),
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
    QMessageBox box(QMessageBox::Warning, tr("Nothing was changed"), for_window(error.what()), QMessageBox::Ok, this);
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
  TextTable all = records_table(values, kind_);
  all.title = catalog_kind_label(kind_);
  all.header.at(1) = catalog_field_label(all.header.at(1));
  std::erase_if(values, [this](const CatalogEntry& value) { return value.id != id_; });

  QVBoxLayout* column = refill(browser_);
  PlanForm form(document_, column);
  form.section(tr("Catalogue"), tr("The values that this plan uses, including your overrides."));
  Choices kinds;
  for (const std::string& kind : catalog_kinds()) kinds.emplace_back(kind, qt(catalog_kind_label(kind)));
  form.row(tr("Kind"),
           form.choice_box(kind_, kinds, {}, [this](Plan&, const std::string& kind) { kind_ = kind; }, true));
  form.row(tr("Record"),
           form.choice_box(id_, plain_choices(ids), {}, [this](Plan&, const std::string& id) { id_ = id; }, true));
  TextTable record = with_field_labels(entries_table(id_, values));
  record.header.erase(record.header.begin());
  record.alignment.erase(0, 1);
  for (auto& row : record.rows) row.erase(row.begin());
  add_with_sources(form, record);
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
  if (!listed.empty()) add_with_sources(form, with_field_labels(entries_table("Your personal catalogue", listed)));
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
  if (!changes.empty()) form.add(new TextTableView(with_field_labels(changes_table(changes))));
  form.add(button_row({{tr("Update to current prices"), [this] {
                          attempt([&] {
                            Plan fresh = document_.plan();
                            refresh_prices(fresh, document_.base(), today());
                            document_.restructure([&](Plan& plan) { plan = fresh; });
                          });
                        }}}));
}

void CatalogPage::tell(const QString& title, const QStringList& paragraphs) {
  QMessageBox box(QMessageBox::Information, title, for_window(paragraphs.join("\n\n")), QMessageBox::Ok, this);
  box.setTextFormat(Qt::PlainText);
  box.exec();
}

void CatalogPage::import_price_list(const std::filesystem::path& file) {
  PriceImport imported;
  try {
    imported = import_prices(file, {}, document_.catalog());
  } catch (const ProviderNeeded&) {
    QStringList known;
    for (const std::string& id : document_.catalog().providers.ids()) known << qt(id);
    bool accepted = false;
    const QString provider =
        QInputDialog::getItem(this, tr("Cloud provider"), tr("Whose prices are these?"), known, 0, true, &accepted);
    if (!accepted) return;
    imported = import_prices(file, {.provider = provider.toStdString()}, document_.catalog());
  }
  document_.restructure([&](Plan& plan) { put_entries(plan.catalog, imported.entries); });
  QStringList lines{qt(imported.summary)};
  for (const std::string& note : imported.notes) lines << qt(note);
  lines.removeAll({});
  if (!lines.isEmpty()) tell(tr("Prices imported"), lines);
}

void CatalogPage::import_file() {
  const std::filesystem::path file =
      QFileDialog::getOpenFileName(this, tr("Import a quote, a price list or a SkyPilot file"), {},
                                   tr("Quotes and price lists (*.csv *.xlsx);;All files (*)"))
          .toStdString();
  if (file.empty()) return;
  attempt([&] {
    if (!is_response_form(file)) return import_price_list(file);
    // A response form prices a whole system rather than items of the catalogue, so it becomes a candidate.
    Plan changed = document_.plan();
    QStringList lines;
    for (const std::string& sentence : describe_bid_candidate(add_bid_candidate(changed, file, {}, document_.base())))
      lines << qt(sentence);
    document_.restructure([&](Plan& plan) { plan = std::move(changed); });
    tell(tr("Bid imported"), lines);
  });
}

void CatalogPage::ask_for_gpu() {
  auto* dialog = new NewGpuForm(document_, kind_ == "gpu" ? id_ : "H100-SXM", this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &NewGpuForm::adding, this, [this](const std::string& gpu) {
    kind_ = "gpu";
    id_ = gpu;
  });
  dialog->open();
}

void CatalogPage::copy_record() {
  const QString typed = QInputDialog::getText(this, tr("Copy this record"), tr("Name of the copy:")).simplified();
  if (typed.isEmpty()) return;
  attempt([&] {
    const CatalogEntry copy{kind_, typed.toStdString(), kBasedOn, id_, "", {"your own figure", today(), "plan"}};
    std::vector<CatalogEntry> all = document_.catalog().entries;
    const auto has_name = [&](const CatalogEntry& value) { return value.kind == copy.kind && value.id == copy.id; };
    if (std::ranges::any_of(catalog_values(all), has_name))
      throw InputError(tr("The catalogue already has \"%1\". Give another name.").arg(typed).toStdString());
    all.push_back(copy);
    [[maybe_unused]] const Catalog validated = Catalog::with(all);
    id_ = copy.id;
    document_.restructure([&](Plan& plan) { plan.catalog.push_back(copy); });
  });
}

void CatalogPage::add_new_entry(PlanForm& form) {
  auto* field = new QComboBox;
  auto* value = new QLineEdit;
  auto* source = new QLineEdit;
  source->setPlaceholderText(tr("your own figure"));
  const auto show_current = [field, value] {
    value->setPlaceholderText(tr("now %1").arg(field->currentData().toString()));
  };
  for (const CatalogEntry& entry : catalog_values(document_.catalog().entries)) {
    if (entry.kind != kind_ || entry.id != id_) continue;
    field->addItem(qt(catalog_field_label(entry.field)),
                   qt(entry.currency + ' ' + entry.value).trimmed().replace("..", tr(" to ")));
    field->setItemData(field->count() - 1, qt(entry.field), kFieldKeyRole);
    if (entry.is_price() && field->currentIndex() == 0) field->setCurrentIndex(field->count() - 1);
  }
  show_current();
  connect(field, &QComboBox::currentIndexChanged, value, show_current);
  const auto add = [this, field, value, source] {
    CatalogEntry entry{kind_, id_, field->currentData(kFieldKeyRole).toString().toStdString(),
                       value->text().trimmed().toStdString()};
    entry.provenance.as_of = today();
    if (!source->text().trimmed().isEmpty()) entry.provenance.source = source->text().trimmed().toStdString();
    try {
      if (entry.value.empty()) throw InputError(tr("Type your value first.").toStdString());
      const std::string currency = kind_ == "offer" ? "USD" : document_.plan().currency.value_or(kDefaultCurrency);
      std::vector<CatalogEntry> all = document_.catalog().entries;
      entry = all.emplace_back(EntryReader(document_.catalog()).read(entry, decimal_mark_in(locale()), currency));
      [[maybe_unused]] const Catalog validated = Catalog::with(all);
      document_.restructure([&](Plan& plan) { put_entry(plan.catalog, entry); });
    } catch (const InputError& error) {
      const QString problem = for_window(error.what());
      show_field_error(value, with_capital(problem));
    }
  };
  connect(value, &QLineEdit::returnPressed, value, add);
  form.section(tr("Your own value for %1").arg(qt(id_)), tr("To change another record, choose it on the left."));
  form.row(tr("Field to change"), field);
  form.row(tr("Your value"), value);
  form.row(tr("Its source"), source);
  form.add(button_row({{tr("Add an entry"), add}}));
}

void CatalogPage::add_plan_entries(PlanForm& form) {
  form.section(tr("This plan's catalogue entries"), form.shown_plan().catalog.empty()
                                                        ? tr("None. The plan uses the catalogue's values.")
                                                        : tr("Each entry overrides one value of the catalogue."));
  const std::vector<CatalogEntry>& entries = form.shown_plan().catalog;
  std::vector<std::size_t> places;
  std::vector<std::vector<QWidget*>> rows;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (is_imported_offer(entries[index])) continue;
    const auto entry = [index](Plan& plan) -> CatalogEntry& { return plan.catalog.at(index); };
    places.push_back(index);
    QLabel* place = make_label(qt(entries[index].id));
    form.follow(place, [this, place, index](LivePlan& live) {
      place->setText(entry_label(live.plan(), index, document_.catalog()));
    });
    place->setToolTip(qt(catalog_kind_label(entries[index].kind)));
    place->setFixedWidth(170);
    QWidget* currency = form.text(at(entry, &CatalogEntry::currency));
    currency->setFixedWidth(60);
    rows.push_back({place, entry_value_box(form, document_, index), currency,
                    form.text(at(entry, &CatalogEntry::provenance, &Provenance::source))});
  }
  form.grid({tr("Entry"), tr("Value"), tr("Currency"), tr("Source")}, rows, !rows.empty(),
            [places](Plan& plan, std::size_t row) {
              plan.catalog.erase(plan.catalog.begin() + static_cast<std::ptrdiff_t>(places.at(row)));
            });
  add_imported_count(form, entries);
  if (rows.size() < entries.size())
    form.add_button(tr("Remove the imported offers"),
                    [](Plan& plan) { std::erase_if(plan.catalog, is_imported_offer); });
}

void CatalogPage::build_entries() {
  QVBoxLayout* column = refill(entries_);
  PlanForm form(document_, column);
  form.add(button_row({{tr("Add a GPU…"), [this] { ask_for_gpu(); }},
                       {tr("Copy this record…"), [this] { copy_record(); }},
                       {tr("Import a quote or price list…"), [this] { import_file(); }}}));
  add_new_entry(form);
  add_plan_entries(form);
  add_kept_prices(form);
  add_personal(form);
  column->addStretch();
}

}  // namespace rackcast::ui
