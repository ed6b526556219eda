// libFuzzer's way into the target that RACKCAST_FUZZ_TARGET names. fuzz.sh sets that, and RACKCAST_FUZZ_FOLDER.
#include <cstdint>
#include <cstdlib>

#include "hardware_db/support/input_error.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error(std::string(name) + " is not set. Use: ./run fuzz");
  return value;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const rackcast::fuzz::Target& target = rackcast::fuzz::targets().at(variable("RACKCAST_FUZZ_TARGET"));
  static const std::filesystem::path folder = variable("RACKCAST_FUZZ_FOLDER");
  try {
    target({reinterpret_cast<const char*>(data), size}, folder);
  } catch (const rackcast::InputError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
