#pragma once

#include <memory>

#include "simcore/simulator.hpp"

namespace rackcast {

/// Creates an engine for the platform. SimGrid allows only one per process, so call this in a child process.
[[nodiscard]] std::unique_ptr<Engine> make_simgrid_engine(const Platform& platform);

}  // namespace rackcast
