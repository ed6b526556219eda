#pragma once

#include <map>
#include <string>

#include "hardware_db/support/os.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

using Members = std::map<std::string, std::string>;

/// A site in Zurich with one node of two GPUs, on which the second job waits nine minutes for the first.
inline Members small_site() {
  return {{"collection.txt", "format=rackcast-site/1\ntime_zone=Europe/Zurich\n"},
          {"slurm.conf", "NodeName=n1 CPUs=8 Gres=gpu:2\nPartitionName=gpu Nodes=n1 Default=YES\n"},
          {"gres.conf", "Name=gpu Type=h200 File=/dev/nvidia[0-1]\n"},
          {"sacctmgr-qos.txt", "Name|Priority\nnormal|7\n"},
          {"sacct.txt",
           "JobID|User|Partition|Submit|Start|End|Elapsed|Timelimit|AllocTRES|State\n"
           "1|ann|gpu|2026-03-02T10:00:00|2026-03-02T10:00:00|2026-03-02T10:10:00|00:10:00|01:00:00|"
           "cpu=8,gres/gpu=2,node=1|COMPLETED\n"
           "2|ben|gpu|2026-03-02T10:01:00|2026-03-02T10:10:00|2026-03-02T10:20:00|00:10:00|01:00:00|"
           "cpu=8,gres/gpu=2,node=1|COMPLETED\n"}};
}

/// Packs a folder with tar, which compresses it if the archive's name ends in ".gz". Returns the archive's path.
inline std::filesystem::path pack(const std::filesystem::path& from, const std::string& entry,
                                  const std::filesystem::path& archive) {
  const os::Reply reply = must(os::call({"tar", "-C", from, "-caf", archive, entry}));
  REQUIRE(reply.status == 0);
  return archive;
}

/// Writes the members into the folder "site", and packs that as "site.tar.gz". Returns the archive's path.
inline std::filesystem::path pack_site(const Folder& folder, const Members& members) {
  std::filesystem::remove_all(folder.path() / "site");
  for (const auto& [name, content] : members) {
    std::filesystem::create_directories((folder.path() / "site" / name).parent_path());
    folder.write("site/" + name, content);
  }
  return pack(folder.path(), "site", folder.path() / "site.tar.gz");
}

}  // namespace rackcast::test
