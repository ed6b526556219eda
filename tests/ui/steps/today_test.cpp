#include <QComboBox>
#include <QLabel>

#include "tests/support/site_archives.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a trace and Slurm's files give the same estate as their site archive") {
  const auto archive = pack_site(folder, small_site());
  window.open_traces({archive});
  const Candidate estate = must(window.document().plan().existing);
  CHECK(label("GPUs") == "2");

  const auto site = folder.path() / "site";
  window.open_traces({site / "slurm.conf", site / "sacct.txt"});
  CHECK(window.document().plan().existing == estate);
  CHECK(window.document().plan().workload.traces == std::vector{site / "sacct.txt"});
  CHECK(label("agreement of the waits") == "Close");  // the second job can only wait for the first

  window.open_traces({site / "slurm.conf"});
  CHECK_THAT(label("banner"), Contains("has no jobs"));
  CHECK(window.document().plan().existing == estate);
}

TEST_CASE_METHOD(Session, "a GPU that the import had to guess is named beside the hardware") {
  Members site = small_site();
  site.erase("gres.conf");
  window.open_traces({pack_site(folder, site)});
  CHECK_THAT(label("import_note"), Contains(must(window.document().plan().existing).cluster.nodes.at(0).gpu));
}

TEST_CASE_METHOD(Session, "generated jobs have a summary, and no backtest") {
  window.document().open(example_plan(catalog(), "small-firm"));
  go_to("Today");
  CHECK(label("GPUs in the largest job") == "1");
  CHECK(await<QComboBox>("GPU-hours are those of").currentText() == "H100-PCIe");
  CHECK(find<QLabel>("agreement of the waits") == nullptr);
}

}  // namespace rackcast::test
