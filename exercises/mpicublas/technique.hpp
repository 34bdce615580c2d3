// Whether `summa` sends one panel while it multiplies another.
#pragma once

#include "timeline/technique.hpp"

lab::Technique judge_summa();
