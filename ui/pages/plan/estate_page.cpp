#include "ui/pages/plan/estate_page.hpp"

#include <fmt/core.h>

#include <QFileDialog>
#include <QLabel>
#include <QScrollArea>
#include <QUndoStack>
#include <QVBoxLayout>

#include "hardware_db/support/text.hpp"
#include "simcore/compat/compare.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/estate_import.hpp"
#include "simcore/planning/plan/slurm/site_plan.hpp"
#include "ui/pages/plan/fleet_outline.hpp"
#include "ui/pages/plan/hardware_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Sums up the estate as it stands before anything retires, against the room's limits.
QString estate_totals(Plan plan, const Catalog& catalog) {
  if (plan.existing) plan.existing->cluster = undated(plan.existing->cluster);
  const Cluster cluster = fleet_of(plan, baseline_candidate(), catalog)->at(0);
  const Site site = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
  const auto count = [](int number, const char* noun) { return counted(static_cast<std::size_t>(number), noun); };
  std::vector<std::string> nodes;
  if (cluster.nodes() > 0) nodes.push_back(count(cluster.gpus(), "GPU") + " in " + count(cluster.nodes(), "node"));
  if (cluster.cpu_nodes() > 0) nodes.push_back(count(cluster.cpu_nodes(), "CPU-only node"));
  std::string power = grouped(cluster.nameplate() / kKilowatt, 1) + " kW";
  if (site.room_limit) power += fmt::format(" of the room's {:g} kW", *site.room_limit / kKilowatt);
  std::string racks = count(count_racks(pack_racks(cluster, site)), "rack");
  if (site.max_racks) racks += fmt::format(" of the {} that the room holds", *site.max_racks);
  return localized(
      QObject::tr("Today the site has %1. They take %2, and %3.").arg(qt(listed(nodes, "and")), qt(power), qt(racks)));
}

}  // namespace

EstatePage::EstatePage(PlanDocument& document)
    : document_(document),
      error_(make_label({}, Tone::kError)),
      totals_(make_label({}, Tone::kCard)),
      limits_(make_label({}, Tone::kWarning)),
      form_(make_scroll_area()),
      outline_(make_scroll_area()) {
  error_->setObjectName("estate_error");
  totals_->setObjectName("estate_totals");
  limits_->setObjectName("estate_limits");
  outline_->setFixedWidth(kOutlineWidth);
  auto* top = new QVBoxLayout;
  top->setContentsMargins(14, 10, 14, 0);
  top->setSpacing(6);
  for (QLabel* label : {error_, totals_, limits_}) top->addWidget(label);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(form_, 1);
  bottom->addWidget(outline_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addLayout(bottom, 1);

  connect(&document, &PlanDocument::changed, this, [this] { show_text(error_, {}); });
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { show_totals(); }));
  rebuild_with_plan(document, this, [this] { build_form(); });
  // Opening a plan clears the history, and so withdraws the notice too.
  connect(&document.history(), &QUndoStack::indexChanged, this, [this](int index) {
    if (!notice_ || (index >= notice_->undo_index && document_.history().count() > 0)) return;
    notice_.reset();
    build_form();
  });
}

void EstatePage::import(const std::filesystem::path& folder_or_file) {
  try {
    const Plan& before = document_.plan();
    const RecordedOn& recorded = before.workload.recorded_on;
    const ImportedEstate imported = import_estate(folder_or_file, document_.catalog(), recorded.by_type, recorded.gpu);
    const std::filesystem::path source = std::filesystem::absolute(folder_or_file);
    Notice notice{tr("Notes on the import from %1").arg(qt(source.string())), imported.notes};
    const auto take_slurms = [imported](Plan& plan) { merge_estate(plan, imported, OnConflict::kTakeSlurm); };
    Plan merged = before;
    std::ranges::move(merge_estate(merged, imported), std::back_inserter(notice.notes));
    Plan as_in_slurm = merged;
    take_slurms(as_in_slurm);
    if (as_in_slurm != merged) notice.take_slurms = take_slurms;
    if (holds_scheduling_rules(source)) notice.rules = source;
    document_.restructure([&](Plan& plan) { plan = merged; });
    notice.undo_index = document_.history().index();
    notice_ = std::move(notice);
    build_form();
  } catch (const InputError& error) {
    show_text(error_, for_window(error.what()));
  }
}

void EstatePage::remove() {
  Notice notice{tr("The existing estate was removed"), {tr("Undo brings it back.").toStdString()}};
  const auto note = [&](const QString& text, const Candidate& candidate) {
    notice.notes.push_back(text.arg(qt(in_quotes(candidate.name))).toStdString());
  };
  document_.restructure([&](Plan& plan) {
    plan.existing.reset();
    std::erase_if(plan.candidates, [&](const Candidate& candidate) {
      if (std::ranges::any_of(candidate.cluster.nodes, &NodeGroupSpec::has_gpus)) return false;
      note(tr("The candidate %1 was removed too, because it has no GPU nodes of its own."), candidate);
      return true;
    });
    for (Candidate& candidate : plan.candidates) {
      if (!candidate.retire.empty() || !candidate.fill.empty())
        note(tr("The candidate %1 no longer retires or fills existing nodes."), candidate);
      candidate.retire.clear();
      candidate.fill.clear();
    }
  });
  notice.undo_index = document_.history().index();
  notice_ = std::move(notice);
  build_form();
}

QWidget* EstatePage::actions() {
  const auto import_chosen = [this](const QString& path) {
    if (!path.isEmpty()) import(path.toStdString());
  };
  const auto import_file = [this, import_chosen] {
    import_chosen(QFileDialog::getOpenFileName(
        this, tr("Choose a site archive, slurm.conf, or the saved output of scontrol show node")));
  };
  const auto import_folder = [this, import_chosen] {
    import_chosen(
        QFileDialog::getExistingDirectory(this, tr("Choose the folder with slurm.conf or scontrol's output")));
  };
  const auto describe = [this] {
    notice_.reset();
    document_.restructure([](Plan& plan) {
      plan.existing = Candidate{.cluster{.nodes{{plan.workload.recorded_on.gpu.value_or(kDefaultRecordedGpu), 4, 1}}}};
    });
  };
  using Action = std::pair<QString, std::function<void()>>;
  return button_row({{tr("Import a Slurm file…"), import_file},
                     {tr("Import a Slurm folder…"), import_folder},
                     document_.plan().existing ? Action{tr("Remove the estate"), [this] { remove(); }}
                                               : Action{tr("Type it in"), describe}});
}

void EstatePage::add_notice(PlanForm& form) {
  if (!notice_) return;
  QLabel* notes = make_label(notice_->heading + '\n' + as_lines(notice_->notes, "•  "), Tone::kWarning);
  notes->setObjectName("estate_notes");
  notes->setMinimumWidth(1);  // a long path must not widen the page
  form.add(notes);
  std::vector<std::pair<QString, std::function<void()>>> buttons;
  if (const auto folder = notice_->rules; folder && document_.plan().scheduler.slurm != folder) {
    buttons.emplace_back(tr("Use its scheduling rules too"),
                         [this, folder] { document_.restructure([&](Plan& plan) { plan.scheduler.slurm = folder; }); });
  }
  if (const auto change = notice_->take_slurms) {
    buttons.emplace_back(tr("Take Slurm's values where they differ"), [this, change] {
      notice_.reset();
      document_.restructure(change);
    });
  }
  buttons.emplace_back(tr("Hide the notes"), [this] {
    notice_.reset();
    build_form();
  });
  form.add(button_row(buttons));
}

void EstatePage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(document_, column);
  if (!document_.plan().existing) {
    form.section(tr("Today's hardware"),
                 tr("This plan starts from an empty room. If the site already has a cluster, describe it here. Each "
                    "candidate is then an addition to it, and is compared with buying nothing.\n\n"
                    "Import a site archive, slurm.conf or the saved output of \"scontrol show node\", or drop it on "
                    "this page."));
  }
  form.add(with_path(actions(), document_.plan().existing ? "" : "existing"));
  add_notice(form);
  if (document_.plan().existing) {
    HardwareForm hardware(form, {}, open_);
    hardware.add_node_groups();
    form.section(tr("Machine room"));
    FieldForm site = FieldForm(form).child("site");
    site.rows({"max_it_kw"});
    hardware.fields().rows({"it_kw"});
    hardware.add_network_and_storage();
    hardware.add_other_settings();
  }
  column->addStretch();
}

void EstatePage::show_totals() {
  const Plan& plan = document_.plan();
  QVBoxLayout* column = refill(outline_);
  QString totals;
  std::vector<std::string> limits;
  try {
    if (plan.existing) {
      totals = estate_totals(plan, document_.catalog());
      const Purchase baseline = price_purchase(plan, baseline_candidate(), document_.catalog());
      limits = baseline.violations;
      add_fleet_outline(column, baseline, plan, document_.catalog(), drawn_year_);
    }
  } catch (const InputError&) {
    totals = tr("The estate cannot be built. Correct its settings to see its totals.");
  }
  column->addStretch();
  show_text(totals_, totals);
  show_text(limits_, as_lines(limits));
}

}  // namespace rackcast::ui
