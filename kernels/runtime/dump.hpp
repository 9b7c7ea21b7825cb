// Writes out kernels, for people to read.
#pragma once

#include "runtime/opencl.hpp"

#include <string>

namespace tilia::detail {

bool is_dumping();

/// Writes `name`.cl. Throws `error` if it cannot.
void dump_source(const std::string& name, const std::string& source);

/// Writes `name`.log, and `name`.ptx or `name`.bin.
void dump_build(const std::string& name, const cl::Program& program, const cl::Device& device);

} // namespace tilia::detail
