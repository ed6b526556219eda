#pragma once

#include "simcore/compat/study.hpp"
