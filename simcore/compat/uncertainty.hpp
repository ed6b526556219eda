#pragma once

#include "simcore/planning/studies/scenario.hpp"
#include "simcore/planning/studies/uncertainty.hpp"
