#pragma once

#include "simcore/planning/studies/search/optimize.hpp"
