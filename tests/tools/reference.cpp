// Rewrites the files that are generated from the plan's field tables and the table of result figures.
// With --texts, it prints the labels of the plan's forms instead, as source code that lupdate can read.
#include <cstdio>
#include <set>

#include "hardware_db/support/files.hpp"
#include "tests/tools/generated_files.hpp"

namespace {

void print_translatable_texts() {
  std::set<std::string> texts;
  for (std::vector tables{&rackcast::plan_fields()}; !tables.empty();) {
    const rackcast::StructTable* table = tables.back();
    tables.pop_back();
    for (const rackcast::Field& field : table->fields) {
      texts.insert({field.label, field.caption(), field.help});
      for (const rackcast::FieldChoice& choice : field.fixed_choices) texts.insert({choice.label, choice.help});
      if (field.table) tables.push_back(field.table.get());
    }
  }
  texts.erase("");
  for (const std::string& text : texts)
    (void)std::printf("QT_TRANSLATE_NOOP(\"PlanFields\", R\"text(%s)text\");\n", text.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc > 1 && std::string_view(argv[1]) == "--texts") {
      print_translatable_texts();
      return 0;
    }
    for (const auto& [file, text] : rackcast::test::generated_files(RACKCAST_SOURCE_DIR)) {
      if (rackcast::read_file(file) == text) continue;
      rackcast::write_file(file, text);
      (void)std::printf("Rewrote %s\n", file.c_str());
    }
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
