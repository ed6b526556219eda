#pragma once

#include <memory>

#include "simcore/simulator.hpp"

namespace rackcast {

/// SimGrid allows one engine in the life of a process, so call this only in a process of its own.
[[nodiscard]] std::unique_ptr<Engine> make_simgrid_engine(const Platform& platform);

}  // namespace rackcast
