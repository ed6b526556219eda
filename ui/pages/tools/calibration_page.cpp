#include "ui/pages/tools/calibration_page.hpp"

#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTabWidget>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/acceptance.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "ui/charts/charts.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

using Path = std::filesystem::path;

}  // namespace

CalibrationPage::CalibrationPage(PlanDocument& document)
    : document_(document),
      status_(make_label({}, Tone::kWarning)),
      error_(make_label({}, Tone::kError)),
      form_(make_scroll_area()),
      fit_(make_scroll_area()),
      acceptance_(make_scroll_area()),
      changes_(make_scroll_area()),
      tabs_(new QTabWidget) {
  error_->setObjectName("calibration_error");
  tabs_->setDocumentMode(true);
  tabs_->setAccessibleName(tr("Calibration"));
  tabs_->addTab(fit_, tr("Profile"));
  tabs_->addTab(changes_, tr("What changed"));
  tabs_->addTab(acceptance_, tr("Acceptance"));
  auto* right = new QVBoxLayout;
  right->addWidget(error_);
  right->addWidget(status_);
  right->addWidget(tabs_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(form_, 1);
  layout->addLayout(right, 2);

  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_form(); }));
  for (const PlanDocument* source : {&document_, &edits_})
    connect(source, &PlanDocument::changed, this, &CalibrationPage::show_results);
  connect(&runner_, &CommandRunner::running_changed, this, [this](bool running) {
    show_text(status_,
              running ? tr("Measuring this machine. Keep it otherwise idle until the probe ends.") : QString());
  });
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) { show_text(error_, message); });
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    attempt([&] {
      write_file(probe_out_, json);
      import({probe_out_});
    });
  });
  build_form();
}

void CalibrationPage::showEvent(QShowEvent* /*event*/) { show_results(); }

void CalibrationPage::attempt(const std::function<void()>& action) {
  show_text(error_, {});
  try {
    action();
  } catch (const InputError& error) {
    show_text(error_, for_window(error.what()));
  }
}

void CalibrationPage::import(const std::vector<Path>& files) {
  attempt([&] {
    std::vector<Path> all = files_;
    all.insert(all.end(), files.begin(), files.end());
    readings_ = load_readings(all);
    files_ = all;
    build_form();
    show_results();
  });
}

void CalibrationPage::run_probe(const Path& out) {
  attempt([&] {
    refuse_to_overwrite(out, document_.plan(), document_.path().toStdString());
    probe_out_ = std::filesystem::absolute(out);
    QStringList arguments{"--out=/dev/stdout", qt("--folder=" + probe_out_.parent_path().string())};
    if (quick_) arguments << "--quick";
    runner_.start(arguments, {}, "rackcast-probe");
  });
}

void CalibrationPage::use_in_plan(const Path& out) {
  attempt([&] {
    save_profile(calibrate(readings_, options_, document_.catalog()), out);
    name_in_plan(out);
  });
}

void CalibrationPage::name_in_plan(const Path& profile) {
  (void)with_profiles(document_.catalog(), {profile});
  document_.restructure([&](Plan& plan) {
    if (std::ranges::count(plan.profiles, profile) == 0) plan.profiles.push_back(profile);
  });
  tabs_->setCurrentWidget(changes_);
}

void CalibrationPage::add_measurements(PlanForm& form, PlanForm& own) {
  form.section(tr("Measurements"), tr("From rackcast-probe, nccl-tests, ib_write_bw, fio or nvidia-smi."));
  std::vector<std::string> names(readings_.size());
  std::ranges::transform(readings_, names.begin(), &Readings::file);
  form.add(make_label(as_lines(names, "•  ")));
  const auto choose = [this] {
    std::vector<Path> files;
    for (const QString& file : QFileDialog::getOpenFileNames(this, tr("Measurements")))
      files.emplace_back(file.toStdString());
    import(files);
  };
  std::vector<std::pair<QString, std::function<void()>>> buttons{{tr("Import files…"), choose}};
  if (!files_.empty()) {
    buttons.emplace_back(tr("Clear"), [this] {
      files_.clear();
      import({});
    });
  }
  form.add(button_row(buttons));
  form.add(button_row({{tr("Run the probe on this machine…"), [this] {
                          const QString file =
                              choose_save_name(this, tr("Save the measurements in a folder on the storage to measure"),
                                               "node.json", tr("Measurements (*.json)"));
                          if (!file.isEmpty()) run_probe(file.toStdString());
                        }}}));
  form.add(own.flag(outside(quick_), tr("Quick run (20 seconds instead of two minutes)")));
  if (readings_.empty()) return;

  const Catalog& catalog = document_.catalog();
  const QString from_files = tr("from the files");
  form.section(tr("Measured hardware"));
  form.row(tr("GPU"), own.choice(outside(options_.gpu), plain_choices(catalog.gpus.ids()), from_files));
  form.row(tr("Fabric"), own.choice(outside(options_.fabric), named_choices(catalog.fabrics), from_files));
  form.row(tr("Nodes"), own.number(outside(options_.nodes), {1, 1e6}, from_files));
  form.row(tr("NICs per node"), own.number(outside(options_.nics_per_node), {1, 72}, tr("fabric's default")));
  form.row(tr("Storage tier"), own.choice(outside(options_.tier), named_choices(catalog.tiers), from_files));
  form.row(tr("Capacity (TB)"), own.amount(outside(options_.tier_tb), {{0.1, 1e7}, NumberFormat::Kind::kPlain, "TB"},
                                           tr("one drive or server")));
}

void CalibrationPage::add_profiles(PlanForm& form) {
  const Plan& plan = document_.plan();
  std::vector<Path> named = plan.profiles;
  for (const Path& profile : plan.workload.recorded_on.profiles) {
    if (std::ranges::count(named, profile) == 0) named.push_back(profile);
  }
  form.section(tr("Profiles in this plan"),
               named.empty() ? tr("None. The plan uses the catalogue's values.") : QString());
  for (const Path& profile : named) {
    const auto applies = [&](auto field, const QString& label) {
      Plan shown = plan;
      return form.check_box(std::ranges::count(field(shown), profile) > 0, label,
                            [field, profile](Plan& edited, bool on) {
                              std::erase(field(edited), profile);
                              if (on) field(edited).push_back(profile);
                            });
    };
    form.add(make_label(qt(profile.filename().string())));
    form.add(applies(at(&Plan::profiles), tr("Apply to the candidates")));
    form.add(applies(at(&Plan::workload, &WorkloadSpec::recorded_on, &RecordedOn::profiles),
                     tr("Apply to the trace's cluster")));
  }
  if (!readings_.empty()) {
    form.add(button_row({{tr("Save this profile and use it…"), [this] {
                            const QString file =
                                choose_save_name(this, tr("Save the profile"), "profile.json", tr("Profiles (*.json)"));
                            if (!file.isEmpty()) use_in_plan(file.toStdString());
                          }}}));
  }
  form.add(button_row({{tr("Use a saved profile…"), [this] {
                          const QString file =
                              QFileDialog::getOpenFileName(this, tr("Open a profile"), {}, tr("Profiles (*.json)"));
                          if (!file.isEmpty()) attempt([&] { name_in_plan(file.toStdString()); });
                        }}}));
}

void CalibrationPage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(document_, column);
  PlanForm own(edits_, column);
  add_measurements(form, own);
  add_profiles(form);
  form.section(tr("Acceptance minimums"),
               tr("A delivered node must reach these. A blank field uses the minimum from the catalogue."));
  std::vector<std::string> names(document_.plan().candidates.size());
  std::ranges::transform(document_.plan().candidates, names.begin(), &Candidate::name);
  if (candidate_ && std::ranges::count(names, *candidate_) == 0) candidate_.reset();
  form.row(tr("Candidate"), own.choice(outside(candidate_), plain_choices(names), tr("any candidate")));
  const Minimums& minimums = document_.plan().minimums;
  for (const MinimumTerm& term : minimum_terms()) {
    const auto value = minimums.contains(term.key) ? std::optional(minimums.at(term.key)) : std::nullopt;
    form.row(term.name, form.number_box(
                            value, {0, 1e6}, false, term.unit,
                            [&term](Plan& plan, std::optional<double> least) {
                              plan.minimums.erase(term.key);
                              if (least) plan.minimums[term.key] = *least;
                            },
                            term.unit));
  }
  column->addStretch();
}

void CalibrationPage::set_comparison(const Comparison& comparison) {
  const bool has_baseline_first = !comparison.candidates.empty() && comparison.candidates.front().is_baseline;
  effect_ = before_and_after_tables(has_baseline_first ? comparison : with_baseline_first(comparison));
  if (comparison.calibration && !comparison.calibration->before.empty() && !effect_.empty())
    std::ranges::rotate(effect_, effect_.end() - 1);  // the results come before the values
  compared_ = document_.plan();
  if (isVisible()) show_changes();
}

void CalibrationPage::show_changes() {
  const Plan& plan = document_.plan();
  QVBoxLayout* column = refill(changes_);
  const auto say = [column](const QString& text) {
    QLabel* label = make_label(text, Tone::kCard);
    label->setObjectName("calibration_changes");
    column->addWidget(label);
  };
  if (compared_) compared_->prices = plan.prices;  // saving a plan keeps its prices, and changes no result
  if (plan.profiles.empty() && plan.workload.recorded_on.profiles.empty()) {
    say(
        tr("This plan uses no profile. Once it does, its values and results with and without the profile are shown "
           "here."));
  } else if (compared_ == plan) {
    if (effect_.empty())
      say(tr("The profiles change nothing, because they measure none of the hardware in this plan."));
    for (const TextTable& table : effect_) add_table(column, table);
  } else {
    say(tr("Compare the candidates to see their results with and without the measured values."));
    column->addWidget(primary_button(tr("Compare with and without"), [this] { Q_EMIT comparison_wanted(); }));
    try {
      for (const Path& profile : plan.profiles) {
        const Profile measured = load_profile(profile);
        if (!measured.values.empty()) add_table(column, profile_tables(measured, document_.catalog()).front());
      }
    } catch (const InputError& error) {
      column->addWidget(make_label(for_window(error.what()), Tone::kError));
    }
  }
  column->addStretch();
}

void CalibrationPage::show_results() {
  if (!isVisible()) return;
  show_changes();
  const std::vector<Path>& saved = document_.plan().profiles;
  const auto show_or_report = [](QScrollArea* area, const std::function<void()>& show) {
    try {
      show();
    } catch (const InputError& error) {
      refill(area)->addWidget(make_label(for_window(error.what()), Tone::kError), 0, Qt::AlignTop);
    }
  };
  if (!readings_.empty()) {
    show_or_report(fit_, [this] { show_profile(calibrate(readings_, options_, document_.catalog())); });
    show_or_report(acceptance_, [this] { show_acceptance(); });
    return;
  }
  for (QScrollArea* area : {fit_, acceptance_}) {
    refill(area)->addWidget(
        make_label(tr("Run rackcast-probe on a real node and import its file. Predictions can then use the measured "
                      "values, and a delivered node can be checked against its specification."),
                   Tone::kCard),
        0, Qt::AlignTop);
  }
  if (!saved.empty()) show_or_report(fit_, [&] { show_profile(load_profile(saved.back())); });
}

void CalibrationPage::show_profile(const Profile& profile) {
  std::vector<TextTable> tables = profile_tables(profile, document_.catalog());
  QVBoxLayout* column = refill(fit_);
  QLabel* summary = make_label(as_lines(profile_summary(profile)), Tone::kCard);
  summary->setObjectName("profile_summary");
  column->addWidget(summary);
  column->addWidget(make_label(as_lines(profile.flags, "•  "), Tone::kWarning));
  if (!profile.values.empty()) {
    add_table(column, tables.front());
    tables.erase(tables.begin());
  }
  std::vector<Curve> curves = profile.curves;
  std::erase_if(curves, [](const Curve& curve) { return !curve.fit.latency_s; });
  // Show first the curves that predictions depend on.
  std::ranges::stable_partition(curves, [](const Curve& curve) {
    return curve.name.ends_with("BF16") || curve.name.starts_with("GPU memory") || curve.name.starts_with("All-reduce");
  });
  auto* grid = new QGridLayout;
  column->addLayout(grid);
  for (const Curve& curve : curves) add_chart_soon(grid, [curve] { return curve_chart(curve); }, 290);
  for (const TextTable& table : tables) add_table(column, table);
  add_list(column, tr("Notes"), profile.notes);
  column->addStretch();
}

void CalibrationPage::show_acceptance() {
  const Acceptance result = accept_for_plan(readings_, document_.plan(), candidate_, options_.gpu, document_.catalog());
  QVBoxLayout* column = refill(acceptance_);
  QLabel* summary =
      make_label(qt(result.summary), result.outcome == CheckOutcome::kPass ? Tone::kCard : Tone::kWarning);
  summary->setObjectName("acceptance_summary");
  column->addWidget(summary);
  if (!result.lines.empty()) column->addWidget(new TextTableView(acceptance_table(result)));
  column->addStretch();
}

}  // namespace rackcast::ui
