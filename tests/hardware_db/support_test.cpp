#include "hardware_db/catalog/money.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("a million ten-cent amounts add up exactly") {
  Money sum;
  for (int i = 0; i < 1'000'000; ++i) sum += Money(0.1);
  CHECK(sum.amount() == 100'000);
}

TEST_CASE("an amount too large to add up is refused") {
  CHECK_THROWS_AS(Money(1e17), InputError);
  CHECK_THROWS_AS(Money(std::nan("")), InputError);
}

TEST_CASE("amounts and times read as people say them") {
  CHECK(in_words(Money(4'211'251), "EUR") == "EUR 4.21 million");
  CHECK(in_words(Money(999'900), "CHF") == "CHF 1 million");
  CHECK(in_words(Money(64'683), "USD") == "USD 64,700");
  CHECK(in_words(Seconds(5400)) == "90 min");
  CHECK(grouped(-1234567.891, 2) == "-1,234,567.89");
  CHECK(grouped(-0.2) == "0");
}

TEST_CASE("a slip of the fingers gets the nearest name") {
  const std::vector<std::string> known{"H100-SXM", "H100-PCIe", "H200-SXM", "L40S"};
  CHECK(suggest("H100-SMX", known) == "Did you mean H100-SXM?");
  CHECK(suggest("h100", known) == "Did you mean H100-SXM or H100-PCIe?");
  CHECK(suggest("abacus", known) == "Use one of H100-SXM, H100-PCIe, H200-SXM or L40S.");
}

TEST_CASE("text from a file cannot steer the terminal") { CHECK(in_quotes("a\x1b[2Jb\nc") == "\"a?[2Jb c\""); }

TEST_CASE("every encoding of a text decodes to the same UTF-8") {
  using namespace std::string_literals;
  const std::string bytes = GENERATE("caf\xc3\xa9\n1"s,
                                     "\xef\xbb\xbf"
                                     "caf\xc3\xa9\r\n1"s,
                                     "caf\xe9\r1"s,
                                     "\xff\xfe"
                                     "c\0a\0f\0\xe9\0\r\0\n\0"
                                     "1\0"s,
                                     "\0c\0a\0f\0\xe9\0\n\0"
                                     "1"s);
  CHECK(decode_text(bytes) == "caf\xc3\xa9\n1");
}

TEST_CASE("a write that fails leaves the earlier file and no draft") {
  const Folder folder;
  const auto file = folder.write("plan.json", "old");
  CHECK_THROWS_WITH(write_file(file / "inside", "new"), Contains("cannot be written"));
  CHECK(read_file(file) == "old");
  write_file(file, "new");
  CHECK(read_file(file) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("JSON faults name their place") {
  CHECK_THROWS_WITH(JsonField::parse("{\n\"a\": 1,\n}", "p.json"),
                    Contains("p.json: broken JSON") && Contains("line 3"));
  CHECK_THROWS_WITH(JsonField::parse(R"({"a": 1, "a": 2})", "p.json"), Contains("\"a\" stands twice"));
  CHECK_THROWS_WITH(JsonField::parse(std::string(100'000, '['), "p.json"), Contains("nested"));
  CHECK_THROWS_WITH(JsonField::parse(R"({"a": [{"b": "8"}]})", "p.json").at("a").elements()[0].at("b").number(),
                    "p.json: a[0].b: found the text \"8\". Write a number without quotes here.");
}

}  // namespace rackcast::test
