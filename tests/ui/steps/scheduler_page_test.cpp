#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QTableView>

#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "partitions and QoS are added, renamed and removed, and the plan stays valid") {
  window.open_file(write_plan());
  const SchedulerConfig& config = window.document().plan().scheduler.config;
  go_to("Scheduler");
  for (const char* button : {"Add a QoS", "Add a QoS", "Add a partition"}) click(button);
  choose("QoS of partition 1", "normal2");
  choose("Preempts of QoS 1", "normal2");
  type<QLineEdit>("Name of QoS 2", "normal-low");  // passes the other's name
  CHECK(config.partitions.at(0).qos == "normal-low");
  CHECK(config.qos.at(0).preempts == std::vector<std::string>{"normal-low"});
  click("More settings of QoS 2");
  type<QDoubleSpinBox>("Limits per user: GPUs of QoS 2", "4");
  CHECK(config.qos.at(1).per_user.gpus == 4);
  CHECK(window.document().problem().isEmpty());
  click("Remove QoS 2");
  CHECK(config.partitions.at(0).qos.empty());
  CHECK(config.qos.at(0).preempts.empty());
  CHECK(window.document().problem().isEmpty());
}

TEST_CASE_METHOD(Session, "a Slurm folder's rules are shown, and can be copied into the plan for editing") {
  window.open_file(write_plan());
  folder.write("slurm.conf",
               "SchedulerType=sched/builtin\nAccountingStorageEnforce=limits,qos\nNodeName=n[1-3] CPUs=8 Gres=gpu:2\n"
               "PartitionName=gpu Nodes=n[1-3] PriorityTier=5 QOS=unlisted\n");
  folder.write("sacctmgr-qos.txt", "Name|Priority|MaxTRESPU\nnormal|7|gres/gpu=4\n");
  std::string accounts = "Account|User|Share|ParentName\nroot||1|\nphysics||10|root\n";
  for (int user = 1; user <= 60; ++user) accounts += "physics|user" + std::to_string(user) + "|parent|\n";
  folder.write("sacctmgr-assoc.txt", accounts);
  window.document().restructure([&](Plan& plan) { plan.scheduler.slurm = folder.path(); });
  go_to("Scheduler");
  CHECK(await<QTableView>("Partitions").model()->index(0, 1).data() == "3");
  CHECK(await<QTableView>("Qualities of service (QoS)").model()->index(0, 3).data() == "4");

  click("Copy into the plan for editing");
  CHECK(await<QDoubleSpinBox>("Priority tier of partition 1").value() == 5);
  const SchedulerSpec& copied = window.document().plan().scheduler;
  CHECK_FALSE(copied.slurm);
  CHECK(copied.policy == PolicyKind::kBuiltin);
  CHECK(copied.config.qos.at(0).per_user.gpus == 4);
  CHECK(window.document().problem().isEmpty());

  click("Next rows");
  CHECK(find<QLineEdit>("User of account 3") == nullptr);
  click("Remove account 62");
  CHECK(copied.config.associations.back().user == "user59");
}

}  // namespace rackcast::test
