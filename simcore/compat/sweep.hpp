#pragma once

#include "simcore/planning/studies/sweep.hpp"
