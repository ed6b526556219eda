#pragma once

#include "simcore/planning/backtest/replay_problem.hpp"
