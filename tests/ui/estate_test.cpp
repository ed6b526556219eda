#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QTableView>

#include "tests/ui/session.hpp"

namespace rackcast::test {
namespace {

constexpr const char* kTwoPartitions =
    "ClusterName=hill\nGresTypes=gpu\n"
    "NodeName=v[1-3] CPUs=40 RealMemory=393216 Gres=gpu:v100:4\n"
    "NodeName=c[1-5] CPUs=96 RealMemory=262144\n"
    "PartitionName=gpu Nodes=v[1-3] Default=YES\nPartitionName=cpu Nodes=c[1-5]\n";

struct EstateSession : Session {
  EstateSession() {
    window.open_file(write_plan());
    go_to("Hardware");
  }

  [[nodiscard]] const Plan& plan() { return window.document().plan(); }
  [[nodiscard]] std::vector<NodeGroupSpec> groups() { return must(plan().existing).cluster.nodes; }
  [[nodiscard]] QString write_conf(const char* text = kTwoPartitions) const {
    return folder.write("slurm.conf", text).c_str();
  }
  std::string by_year(int year, int column) {
    return await<QTableView>("Fleet by year").model()->index(year - 1, column).data().toString().toStdString();
  }
};

}  // namespace

TEST_CASE_METHOD(EstateSession, "slurm.conf fills the existing estate, in one step that can be undone") {
  answer_with_file(write_conf());
  click("Import a Slurm file…");
  CHECK_THAT(label("estate_totals"), Contains("12 GPUs in 3 nodes and 5 CPU-only nodes"));
  CHECK_THAT(label("estate_notes"), Contains("fabric"));
  CHECK(await<QDoubleSpinBox>("Memory (GB) 2").value() == 256);
  click("Use its scheduling rules too");
  CHECK(load_scheduler(plan().scheduler).partitions.size() == 2);
  CHECK(must(results().baseline).gpus == 12);
  press(QKeySequence::Undo);
  press(QKeySequence::Undo);
  CHECK_FALSE(window.document().is_modified());
  CHECK(find<QLabel>("estate_notes") == nullptr);
}

TEST_CASE_METHOD(EstateSession,
                 "a dropped Slurm file is imported from any page, and a second import keeps corrections") {
  go_to("Site");
  drop(write_conf(), await<QListWidget>("navigation"));
  type<QDoubleSpinBox>("Age (years) 1", "6");
  type<QDoubleSpinBox>("Cores 1", "20");
  drop(path_of(""), await<QLabel>("estate_totals"));
  click("Take Slurm's values where they differ");
  CHECK(groups().at(0).cpus == 40);
  CHECK(groups().at(0).age_years == 6);
}

TEST_CASE_METHOD(EstateSession, "correcting a guessed GPU corrects the GPU that its jobs were recorded on") {
  window.open_file(write_conf());
  window.document().restructure([](Plan& edited) {
    edited.workload.generate.reset();
    edited.workload.recorded_on = {.gpu = "V100-SXM2-32", .by_type{{"v100", "V100-SXM2-32"}, {"big", "B200"}}};
  });
  REQUIRE(groups().at(0).gpu == "V100-SXM2-32");
  choose("GPU 1", "V100-PCIe-32");
  CHECK(plan().workload.recorded_on ==
        RecordedOn{.gpu = "V100-PCIe-32", .by_type{{"v100", "V100-PCIe-32"}, {"big", "B200"}}});
}

TEST_CASE_METHOD(EstateSession, "a Slurm file without nodes is refused, and changes nothing") {
  answer_with_file(write_conf("ClusterName=hill\n"));
  click("Import a Slurm file…");
  CHECK_THAT(label("estate_error"), Contains("slurm.conf") && Contains("no NodeName"));
  CHECK_FALSE(window.document().is_modified());
}

TEST_CASE_METHOD(EstateSession, "an estate is typed from nothing, and its totals follow each key") {
  click("Type it in");
  type<QDoubleSpinBox>("Nodes 1", "5");
  type<QDoubleSpinBox>("Retired from year 1", "3");
  click("Add a node group");
  choose("GPU 2", "CPU-only");
  CHECK(find<QDoubleSpinBox>("GPUs per node 2") == nullptr);
  type<QDoubleSpinBox>("Room limit (kW)", "60");
  type<QDoubleSpinBox>("Room power in use (kW)", "36");
  CHECK_THAT(label("estate_totals"),
             Contains("20 GPUs in 5 nodes and 2 CPU-only nodes") && Contains("36.0 kW of the room's 60 kW"));
  CHECK(by_year(2, 1) == "20");
  CHECK(by_year(3, 1) == "0");
  type<QDoubleSpinBox>("Room limit (kW)", "30");
  CHECK_THAT(label("estate_limits"), Contains("30"));

  click("More settings 1");
  type<QLineEdit>("Partitions 1", "old, short");
  REQUIRE(window.save_as(path_of("saved.json")));
  CHECK(load_plan(folder.path() / "saved.json", catalog()).existing == plan().existing);
  CHECK(groups().at(0).partitions == std::vector<std::string>{"old", "short"});
}

TEST_CASE_METHOD(EstateSession, "a candidate retires nodes of the estate, and follows their new name") {
  window.open_file(write_conf());
  go_to("Candidates");
  click("Retire nodes");
  type<QDoubleSpinBox>("Nodes of retirement 1", "2");
  type<QDoubleSpinBox>("From year of retirement 1", "4");
  CHECK(by_year(3, 1) == "28");
  CHECK(by_year(4, 1) == "20");
  go_to("Hardware");
  type<QLineEdit>("Name 1", groups().at(1).name.value_or("").c_str() + QString("rusty"));  // passes the other's name
  CHECK(plan().candidates.at(0).retire == std::vector<EstateChange>{{must(groups().at(0).name), 4, 2}});
  CHECK(window.document().problem().isEmpty());
}

TEST_CASE_METHOD(EstateSession, "a candidate may add only CPU nodes, only later, or nothing") {
  window.open_file(write_conf());
  go_to("Candidates");
  type<QDoubleSpinBox>("Ordered in year 1", "3");
  CHECK(by_year(2, 4) == "0");
  CHECK(by_year(3, 4) != "0");
  const auto vary = [&] {
    QMenu* menu = await<QPushButton>("Vary this").menu();
    menu->popup({});
    menu->hide();
  };
  vary();
  choose("GPU 1", "CPU-only");
  vary();
  CHECK(by_year(3, 1) == "12");
  click("Remove row 1");
  vary();
  CHECK(window.document().problem().isEmpty());
  const Comparison comparison = results();
  CHECK(comparison.candidates.at(0).tco == must(comparison.baseline).tco);
}

TEST_CASE_METHOD(EstateSession, "removing the estate leaves a valid plan, says what went with it, and can be undone") {
  window.open_file(write_conf());
  go_to("Candidates");
  click("Retire nodes");
  click("Add");
  click("Remove row 1");
  const Plan before = plan();
  go_to("Hardware");
  click("Remove the estate");
  CHECK(window.document().problem().isEmpty());
  CHECK(plan().candidates.size() == 1);
  CHECK_THAT(label("estate_notes"), Contains("\"Addition\" was removed") && Contains("no longer retires"));
  press(QKeySequence::Undo);
  CHECK(plan() == before);
}

TEST_CASE_METHOD(Session, "the budget changes to budgets by year and back, and is never lost or invalid") {
  window.open_file(write_plan());
  const Plan& plan = window.document().plan();
  bool was_invalid = false;
  const QObject watcher;
  QObject::connect(&window.document(), &ui::PlanDocument::changed, &watcher,
                   [&] { was_invalid = was_invalid || !window.document().problem().isEmpty(); });
  go_to("Limits");
  type<QDoubleSpinBox>("Purchase budget", "1000");
  click("Give budgets by year");
  click("Add a year's budget");
  type<QDoubleSpinBox>("Year of budget 2", "3");
  type<QDoubleSpinBox>("Amount of budget 2", "400");
  CHECK(plan.budgets == std::vector<YearBudget>{{1, 1000}, {3, 400}});
  CHECK(find<QPushButton>("Use it as a limit on year 1 alone") == nullptr);
  go_to("Candidates");
  CHECK_THAT(label("limits"), Contains("year 1"));
  go_to("Find a design");
  CHECK_THAT(label("search_limits"), Contains("EUR 400 from year 3"));
  click("Change the limits");
  CHECK(await<QDoubleSpinBox>("Amount of budget 2").value() == 400);
  click("Remove budget 2");
  click("Use it as a limit on year 1 alone");
  CHECK(plan.budget == 1000);
  CHECK(plan.budgets.empty());
  CHECK_FALSE(was_invalid);
}

TEST_CASE_METHOD(Session, "a key that two pages show has the same value on both") {
  window.open_file(write_plan());
  go_to("Site");
  go_to("Limits");
  type<QDoubleSpinBox>("Room limit (kW)", "45");
  go_to("Site");
  CHECK(await<QDoubleSpinBox>("Room limit (kW)").value() == 45);
}

TEST_CASE_METHOD(Session, "a group of generated jobs gets a partition, or becomes CPU-only") {
  window.open_file(write_plan());
  go_to("Jobs");
  click("Generate jobs instead");
  click("Add a group");
  type<QLineEdit>("Name 2", "chemistry");
  choose("Job class 2", "CPU-only jobs");
  type<QDoubleSpinBox>("Core-hours per month 2", "5000");
  type<QLineEdit>("Partition 2", "cpu");
  CHECK(window.document().problem().isEmpty());
  const GroupProfile group = must(window.document().plan().workload.generate).groups.at(1);
  CHECK(group.core_hours_per_month == 5000);
  CHECK(group.partition == "cpu");
}

TEST_CASE_METHOD(Session, "the GPU of each type and partition is chosen from a list") {
  window.open_file(write_plan());
  go_to("Jobs");
  click("Name the GPU of a type");
  type<QLineEdit>("GPU type in Slurm 1", "volta");
  choose("GPU of the type 1", "V100-PCIe-32");
  click("Name the GPU of a partition");
  click("Name the GPU of a partition");
  type<QLineEdit>("Partition in Slurm 1", "partition2");
  CHECK(label("field_error") == "Give a name that no other row has.");
  type<QLineEdit>("Partition in Slurm 1", "old");
  click("Remove row 2");
  const RecordedOn& recorded = window.document().plan().workload.recorded_on;
  CHECK(recorded.by_type == std::map<std::string, std::string>{{"volta", "V100-PCIe-32"}});
  CHECK(recorded.by_partition == std::map<std::string, std::string>{{"old", kDefaultRecordedGpu}});
}

}  // namespace rackcast::test
