#include "device.hpp"

namespace probe {

std::unique_ptr<Gpus> open_gpus() { throw Skip("built without CUDA. Build it where nvcc is on the PATH"); }

std::string built_architectures() { return ""; }

}  // namespace probe
