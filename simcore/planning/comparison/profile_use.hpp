#pragma once

#include "simcore/compat/profile_use.hpp"
