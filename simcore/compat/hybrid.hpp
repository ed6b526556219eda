#pragma once

#include "simcore/planning/studies/hybrid.hpp"
