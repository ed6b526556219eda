#include "hardware_db/support/files.hpp"
#include "hardware_db/support/hash.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("one accented letter is decoded wherever it stands in a long file") {
  const std::string rows(GENERATE(0U, 1U, 31U, 3'000'000U), 'x');
  const std::string letter = GENERATE("\xc3\xbc", "\xfc");
  const bool is_right = decode_text(rows + letter + "ller") == rows + "\xc3\xbcller";
  CHECK(is_right);
}

TEST_CASE("English prose with one accented letter stays UTF-8") {
  const std::string text = "The plan of the faculty is that all of the new nodes will stand in Z\xc3\xbcrich.";
  CHECK(decode_text(text) == text);
}

TEST_CASE("Windows-1252 keeps its euro sign and its quotation marks") {
  CHECK(decode_text("\x93node\x94;\x80 41") == "\xe2\x80\x9cnode\xe2\x80\x9d;\xe2\x82\xac 41");
}

TEST_CASE("a name that was cut inside a character keeps its width, and the other names keep their letters") {
  CHECK(decode_text("M\xc3\xbcller M\xc3+ \xe6\x9d+ 7") == "M\xc3\xbcller M?+ ?\?+ 7");
}

TEST_CASE("characters survive in a file of several mebibytes") {
  std::string text;
  for (int row = 0; row < 400'000; ++row) text += "\xe6\x9d\x8e\xf0\x9f\x98\x80";
  const bool is_unchanged = decode_text(text) == text;
  CHECK(is_unchanged);
}

TEST_CASE("a hash is XXH3's, however its input is divided") {
  CHECK(Hasher().hex() == "99aa06d3014798d86001c324468d497f");  // as xxh128sum prints it for an empty file
  const Folder folder;
  Hasher pieces;
  pieces.add("Node");
  pieces.add("Name=gpu01");
  CHECK(pieces.hex() == hash_file(folder.write("slurm.conf", "NodeName=gpu01")));
  CHECK(pieces.hex() != hash_file(folder.write("slurm.conf", "NodeName=gpu02")));
}

}  // namespace rackcast::test
