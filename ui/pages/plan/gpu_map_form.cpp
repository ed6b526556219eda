#include "ui/pages/plan/gpu_map_form.hpp"

#include <QLineEdit>

#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

using GpuMap = std::map<std::string, std::string>;

/// Returns a box for one key of the map. Until the text is a new, non-empty name, the plan keeps the last that was.
QWidget* map_key_box(PlanForm& form, GpuMap RecordedOn::* member, const std::shared_ptr<std::string>& key) {
  auto* box = qobject_cast<QLineEdit*>(form.text_box(*key, {}, [member, key](Plan& plan, const std::string& name) {
    GpuMap& gpus = plan.workload.recorded_on.*member;
    if (name.empty() || gpus.contains(name)) return;
    auto entry = gpus.extract(*key);
    entry.key() = *key = name;
    gpus.insert(std::move(entry));
  }));
  QObject::connect(box, &QLineEdit::textChanged, box, [box, key](const QString& text) {
    show_field_error(box, text.trimmed() == qt(*key) ? QString() : QObject::tr("Give a name that no other row has."));
  });
  return box;
}

/// `suggestions` are the rows to add first. After them, a new row is named after `stem`.
void add_gpu_map(PlanForm& form, GpuMap RecordedOn::* member, const std::string& path, const QStringList& headings,
                 const QString& add_label, const std::string& stem, const GpuMap& suggestions) {
  std::vector<std::shared_ptr<std::string>> keys;
  std::vector<std::vector<QWidget*>> rows;
  for (const auto& [name, gpu] : form.shown_plan().workload.recorded_on.*member) {
    const auto key = keys.emplace_back(std::make_shared<std::string>(name));
    rows.push_back({map_key_box(form, member, key), form.choice_box(gpu, plain_choices(form.catalog().gpus.ids()), {},
                                                                    [member, key](Plan& plan, const std::string& id) {
                                                                      (plan.workload.recorded_on.*member)[*key] = id;
                                                                    })});
  }
  form.grid(headings, rows, true,
            [member, keys](Plan& plan, std::size_t row) { (plan.workload.recorded_on.*member).erase(*keys.at(row)); },
            {.path = path});
  form.add_button(
      add_label,
      [member, stem, suggestions](Plan& plan) {
        GpuMap& gpus = plan.workload.recorded_on.*member;
        for (const auto& suggestion : suggestions) {
          if (gpus.insert(suggestion).second) return;
        }
        const std::string gpu = plan.workload.recorded_on.gpu.value_or(kDefaultRecordedGpu);
        for (int number = 1; !gpus.try_emplace(stem + std::to_string(number), gpu).second;) ++number;
      },
      path);
}

}  // namespace

void add_gpus_by_type(PlanForm& form) {
  add_gpu_map(form, &RecordedOn::by_type, "workload.recorded_on.by_type",
              {QObject::tr("GPU type in Slurm"), QObject::tr("GPU of the type")}, QObject::tr("Name the GPU of a type"),
              "type", {});
}

void add_gpus_by_partition(PlanForm& form) {
  GpuMap in_estate;
  const Candidate estate = form.shown_plan().existing.value_or(Candidate{});
  for (const NodeGroupSpec& group : estate.cluster.nodes) {
    for (const std::string& partition : group.partitions) {
      if (group.has_gpus()) in_estate.try_emplace(partition, group.gpu);
    }
  }
  add_gpu_map(form, &RecordedOn::by_partition, "workload.recorded_on.by_partition",
              {QObject::tr("Partition in Slurm"), QObject::tr("GPU of the partition")},
              QObject::tr("Name the GPU of a partition"), "partition", in_estate);
}

}  // namespace rackcast::ui
