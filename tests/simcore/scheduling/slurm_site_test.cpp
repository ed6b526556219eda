#include "simcore/scheduling/slurm/slurm_site.hpp"

#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("host ranges expand as Slurm's do") {
  CHECK(expand_host_list("gpu[08-10,12],login") ==
        std::vector<std::string>{"gpu08", "gpu09", "gpu10", "gpu12", "login"});
  CHECK(expand_host_list("r[1-2]n[1-2]-ib") == std::vector<std::string>{"r1n1-ib", "r1n2-ib", "r2n1-ib", "r2n2-ib"});
  for (const char* broken : {"n[1-", "n[3-1]", "n[a]", "n[0-999999]", "a[0-999]b[0-999]"})
    CHECK_THROWS_WITH(expand_host_list(broken), Contains("gpu[01-08,12]"));
}

TEST_CASE("slurm.conf gives nodes, partitions and rules, and lists what is ignored") {
  const Folder folder;
  folder.write("slurm.conf",
               "ClusterName=uni # ours\nSlurmctldPort=6817\nPreemptType=preempt/qos\n"
               "schedulerparameters=bf_interval=10,\\\n  bf_window=2880,bf_busy_nodes\n"
               "PriorityType=priority/multifactor\nPriorityWeightFairShare=5000\nPriorityDecayHalfLife=14-0\n"
               "AccountingStorageEnforce=safe\nInclude /etc/slurm/conf.d/%c-*.conf\n"
               "NodeSet=fast Feature=nvlink\nPartitionName=DEFAULT PriorityTier=3\n"
               "PartitionName=all Nodes=ALL Default=YES TRESBillingWeights=\"CPU=0.5,Mem=0.25G,GRES/gpu=8\"\n"
               "PartitionName=big Nodes=fast,c1 OverSubscribe=EXCLUSIVE QOS=long\n");
  folder.write("conf.d/uni-nodes.conf",
               "NodeName=DEFAULT Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=1000\n"
               "NodeName=g[1-2] Gres=gpu:a100:4(S:0-1),nvme:1 Features=ib,nvlink Weight=5\nNodeName=c1 CPUs=4\n");
  folder.write("sacctmgr-assoc.txt",
               "Cluster|Account|User|Share|GrpTRES|GrpTRESMins|MaxWall\nuni|root||1|||\n"
               "uni| faculty||40|gres/gpu=8,mem=1T||\nuni|  lab||parent||gres/gpu=600|\nuni|   "
               "lab|ann|2|||1-0\nother|x||1|||\n");
  folder.write("sacctmgr-qos.txt", "Name|Priority|MaxTRESPU|MaxJobsPU|Flags\nlong|10|gres/gpu:a100=2|5|DenyOnLimit\n");

  const SlurmSite site = read_slurm_site(folder.path());
  const SchedulerConfig& config = site.config;
  REQUIRE(site.nodes.size() == 3);
  CHECK(std::tuple(site.nodes[1].cpus, site.nodes[1].gpus.at("a100"), site.nodes[2].cpus, site.nodes[2].memory_mib) ==
        std::tuple(32.0, 4.0, 4.0, 1000.0));
  CHECK(site.default_partition == "all");
  CHECK(site.partitions.at("big").nodes.size() == 3);
  CHECK(site.partitions.at("big").exclusive);
  CHECK(config.partitions[1].tier == 3);
  CHECK(config.partitions[0].billing == Billing{0.5, 8, 0.25});
  CHECK(config.timers == Timers{.bf_interval = Seconds(10), .bf_window = 2 * kDay, .bf_batch_window = Seconds(30)});
  CHECK(config.priority == PrioritySpec{.fair_share = 5000, .half_life = 14 * kDay});
  CHECK(config.associations == std::vector<Association>{{"root"},
                                                        {"faculty", "", "root", 40, {.gpus = 8}},
                                                        {"lab", "", "faculty", std::nullopt, {.gpu_hours = 10}},
                                                        {"lab", "ann", "", 2}});
  CHECK(config.qos ==
        std::vector<Qos>{{.name = "long", .priority = 10, .per_user{.jobs = 5, .gpus_by_type = {{"a100", 2}}}}});
  CHECK(site.ignored == std::vector<std::string>{"schedulerparameters: bf_busy_nodes", "Weight of nodes",
                                                 "GrpTRES on mem", "MaxWall of associations"});
  CHECK(site.unrelated == std::vector<std::string>{"SlurmctldPort"});
}

TEST_CASE("limits and weights that Slurm would not apply are not applied") {
  const Folder folder;
  folder.write("slurm.conf",
               "NodeName=n1\nPriorityType=priority/basic\nPriorityWeightAge=9\nSchedulerType=sched/builtin\n");
  folder.write("sacctmgr-assoc.txt", "Account|User|GrpTRES\nlab||gres/gpu=1\n");
  const SlurmSite site = read_slurm_site(folder.path());
  CHECK(site.config.policy == PolicyKind::kBuiltin);
  CHECK(site.config.priority.age == 0);
  CHECK_FALSE(site.config.associations[0].limits.gpus);
  CHECK_THAT(joined(site.ignored), Contains("AccountingStorageEnforce"));
}

TEST_CASE("a fault in Slurm's files names the line and the fix") {
  const auto [text, message] = GENERATE(
      table<std::string, std::string>({{"\nNodeName=n1 CPUs=many", "line 2: CPUs: found \"many\". Write a number"},
                                       {"NodeName=n[2-1]", "line 1: NodeName"},
                                       {"NodeName=n1\nNodeName=n1", "defined twice"},
                                       {"Include nodes.conf", "Copy it beside slurm.conf"},
                                       {"Include slurm.conf", "includes itself"},
                                       {"hello", "Write Key=Value"},
                                       {"ClusterName=a", "no NodeName line"}}));
  const Folder folder;
  folder.write("slurm.conf", text);
  CHECK_THROWS_WITH(read_slurm_site(folder.path()), Contains("slurm.conf") && Contains(message));
}

}  // namespace rackcast::test
