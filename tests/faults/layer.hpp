// A layer between Tilia and the OpenCL loader. The test program defines OpenCL's functions itself,
// and passes each call on. The first device is shown as it is, and the second as a small GPU with
// no double, 64 work-items, 16 KiB of local memory, and memory of its own.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace layer {

enum class call { allocation, build, launch, wait };

/// Makes the nth call of a kind from now on fail with an OpenCL status, once. The first is 0.
void fail(call kind, long nth, int status);

/// Whether that has happened.
bool has_failed();
/// Forgets it, and cancels it.
void stop_failing();

/// Builds each later program with the first `text` in it replaced. An empty one ends that.
void miscompile(const std::string& text, const std::string& as);

/// Makes every launch fail for want of memory while buffers of more than this exist, as does a
/// driver that allocates late.
void allow_only(std::size_t bytes);

/// The size of the buffers that exist.
std::size_t buffer_bytes();
/// The most since the last call.
std::size_t most_buffer_bytes();

struct host_buffer {
  const void* first;
  bool read_only;
};
/// The buffers that were made over the host's memory since the last call.
std::vector<host_buffer> host_buffers();

/// How often a buffer has met a queue or a kernel of another context.
long uses_in_wrong_context();

} // namespace layer
