#include "ui/shell/plan_document.hpp"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QLineEdit>
#include <QPointer>
#include <QUndoStack>

#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/os.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "simcore/planning/plan/names/candidate_names.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "simcore/reports/findings/form_terms.hpp"
#include "ui/widgets/item_names.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

std::optional<std::string> hash_if_readable(const std::filesystem::path& file) {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent) || os::read_error(file)) return {};
  return hash_file(file);
}

}  // namespace

/// One undo step. Its edit has already been applied when it is pushed, so the first `redo` does nothing.
class PlanDocument::Step : public QUndoCommand {
 public:
  Step(PlanDocument& document, Plan before, const QObject* source)
      : document_(document), before_(std::move(before)), after_(document.plan_), source_(source) {
    // The step ends when the user leaves its field or presses Enter in it, so that the next edit is a step of its own.
    const auto end = [this] { source_ = nullptr; };
    if (const auto* box = qobject_cast<const QAbstractSpinBox*>(source))
      connect(box, &QAbstractSpinBox::editingFinished, &lifetime_, end);
    if (const auto* box = qobject_cast<const QLineEdit*>(source))
      connect(box, &QLineEdit::editingFinished, &lifetime_, end);
    if (source == nullptr) return;
    connect(qApp, &QApplication::focusChanged, &lifetime_, [this](const QWidget* left) {
      if (left == source_) source_ = nullptr;
    });
  }

  [[nodiscard]] int id() const override { return 1; }
  bool mergeWith(const QUndoCommand* other) override {
    const auto* next = static_cast<const Step*>(other);
    if (source_ == nullptr || next->source_ != source_) return false;
    after_ = next->after_;
    setObsolete(after_ == before_);
    return true;
  }
  void undo() override { restore(before_, after_); }
  void redo() override {
    if (!std::exchange(is_new_, false)) restore(after_, before_);
  }

 private:
  void restore(Plan plan, const Plan& from) {
    // Saving updates the price snapshot without adding an undo step, so undo must not revert it.
    if (plan.prices == from.prices) plan.prices = document_.plan_.prices;
    document_.plan_ = std::move(plan);
    document_.check();
    Q_EMIT document_.restructured();
  }

  PlanDocument& document_;
  Plan before_, after_;
  QPointer<const QObject> source_;
  QObject lifetime_;  // ends the step's connections
  bool is_new_ = true;
};

QByteArray PlanDocument::text() const { return QByteArray::fromStdString(to_json_text(plan_, {})); }

PlanDocument::PlanDocument(Role role) : role_(role), history_(new QUndoStack(this)) {
  history_->setUndoLimit(500);
  try {
    base_ = personal_catalog();
  } catch (const InputError& error) {
    base_problem_ = error.what();
  }
  catalog_ = std::make_shared<const Catalog>(base_);
}

void PlanDocument::edit_personal(const std::function<void(std::vector<CatalogEntry>&)>& change) {
  base_ = Catalog::with(update_personal_catalog(change));
  base_problem_.clear();
  priced_.reset();
  restructure([](Plan&) {});
}

void PlanDocument::open(Plan plan, const QString& path, bool is_saved) {
  path_ = path;
  file_hash_ = hash_if_readable(path.toStdString());
  saved_ = is_saved ? plan : Plan{};
  plan_ = std::move(plan);
  history_->clear();
  check();
  Q_EMIT restructured();
  Q_EMIT opened();
}

void PlanDocument::edit(const Edit& change, const QObject* source) {
  Plan before = plan_;
  change(plan_);
  keep_names_true(before, plan_);
  record(std::move(before), source);
}

void PlanDocument::replace(Plan plan, const QObject* source) {
  record(std::exchange(plan_, std::move(plan)), source);
  Q_EMIT restructured();
}

void PlanDocument::record(Plan before, const QObject* source) {
  if (role_ == Role::kPlan && plan_ != before) history_->push(new Step(*this, std::move(before), source));
  check();
}

void PlanDocument::check() {
  if (role_ == Role::kPlan) {
    problem_.clear();
    try {
      // Applying the plan's prices to the catalogue is slow, so skip it unless they changed.
      Plan rest = plan_;
      Plan prices{.catalog = std::exchange(rest.catalog, {}), .prices = std::exchange(rest.prices, {})};
      if (prices != priced_) {
        catalog_ = catalog_of(plan_, base_);
        rest = plan_;
      }
      const bool is_whole = rest == plan_;
      (void)parse_plan(to_json_text(rest, {}), "The plan", {}, is_whole ? base_ : *catalog_);
      priced_ = std::move(prices);
    } catch (const InputError& error) {
      problem_ = error.what();
      priced_.reset();
    }
    QStringList names;
    ItemNames& items = item_names() = {};
    for (const Candidate& candidate : plan_.candidates) names << qt(items.candidates.emplace_back(candidate.name));
    for (const ServiceSpec& service : plan_.services) names << qt(items.services.emplace_back(service.name));
    protect_names(names);
  }
  Q_EMIT changed();
}

void PlanDocument::restructure(const Edit& change, const QObject* source) {
  edit(change, source);
  Q_EMIT restructured();
}

void PlanDocument::save(const QString& path) {
  if (!problem_.isEmpty()) throw InputError(in_form_terms(problem_.toStdString(), item_names()));
  Plan kept = plan_;
  keep_prices(kept, base_, today());
  const std::filesystem::path file = path.toStdString();
  refuse_to_overwrite(file, plan_, {});
  with_file_lock(file, [&] {
    const auto on_disk = is_same_file(file, path_.toStdString()) ? hash_if_readable(file) : std::nullopt;
    if (on_disk && on_disk != std::exchange(file_hash_, on_disk)) {
      throw InputError(file.string(), tr("another program has changed this file. Save under another name to keep both "
                                         "versions, or save again to overwrite it.")
                                          .toStdString());
    }
    save_plan(kept, file);
    file_hash_ = hash_if_readable(file);
  });
  saved_ = plan_ = kept;
  path_ = path;
  Q_EMIT saved();
}

}  // namespace rackcast::ui
