#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QUndoStack>

#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "the questionnaire takes an answer with its unit, and asks for no money in its place") {
  go_to("Start");
  click("I have no trace");
  const auto answer = [&](const char* question, const char* text) {
    type<QDoubleSpinBox>(question, text);
    auto& box = await<QDoubleSpinBox>(question);
    QTest::keyClick(&box, Qt::Key_Return);
    return box.value();
  };
  CHECK(answer("Memory per GPU (GB)", "80 GB") == 80);
  CHECK(answer("Jobs start within (h)", "8h") == 8);
  CHECK(answer("Jobs start within (h)", "30 min") == 0.5);
  CHECK(answer("Room power (kW)", "3500 W") == 3.5);
  CHECK(answer("Planning period (years)", "36 months") == 3);
  CHECK(answer("Memory per GPU (GB)", "90 h") == 80);
  CHECK_THAT(label("field_error"), Contains("unit is GB"));
}

TEST_CASE_METHOD(Session, "more GPUs than a node has slots leave the plan valid, and each edit is its own undo step") {
  window.open_file(write_plan());
  window.document().restructure([](Plan& plan) {
    plan.candidates.at(0).cluster.nodes = {
        {.gpu = "H100-NVL", .gpus_per_node = 1, .count = 1, .gpu_slots = 2, .fill_year = 2}};
  });
  go_to("Candidates");
  CHECK_THAT(label("fabric_note"), Contains("needs no fabric"));
  const auto group = [&] { return window.document().plan().candidates.at(0).cluster.nodes.at(0); };
  const NodeGroupSpec first = group();
  for (const char* gpus : {"2", "4"}) {
    type<QDoubleSpinBox>("GPUs per node 1", gpus);
    QTest::keyClick(&await<QDoubleSpinBox>("GPUs per node 1"), gpus[0] == '2' ? Qt::Key_Tab : Qt::Key_Return);
    CHECK(window.document().problem().toStdString().empty());
  }
  CHECK_FALSE(group().gpu_slots);
  type<QDoubleSpinBox>("GPUs per node 1", "1");
  CHECK(group() == first);
  for (const int gpus : {4, 2, 1}) {
    window.document().history().undo();
    CHECK(group().gpus_per_node == gpus);
  }
  click("Duplicate");
  CHECK_THAT(label("limits"), Contains("is the same as"));
}

TEST_CASE_METHOD(Session, "the catalogue gives each source of a record in full") {
  window.open_file(write_plan());
  go_to("Catalogue");
  const Gpu& gpu = catalog().gpus.at("H100-SXM");
  CHECK_THAT(label("sources"), Contains(gpu.price.provenance.source) && Contains(gpu.vram_gb.provenance.source));
}

}  // namespace rackcast::test
