#pragma once

#include "simcore/compat/compare.hpp"
