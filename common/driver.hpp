// What every driver needs.
#pragma once

#include "backend/backend.hpp"
#include "checking/bench.hpp"
#include "checking/compare.hpp"
#include "checking/exercise.hpp"
#include "checking/gpu_work.hpp"
#include "checking/technique_run.hpp"
#include "device/binding.hpp"
#include "device/capacity.hpp"
#include "lab.hpp"
#include "ranks/collectives.hpp"
#include "ranks/team.hpp"
#include "text/format.hpp"
#include "timing/timer.hpp"
