// Turns a solution into its starter.
#pragma once

#include <string>

// Replaces each marked region with an empty gap. Throws std::runtime_error, naming the line, if
// markers do not pair up, tasks are not numbered from 1 in order, or a task misstates its size.
std::string make_starter(const std::string& solution);
