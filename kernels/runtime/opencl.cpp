#include "runtime/opencl.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

std::string_view name_of(cl_int status) {
#define TILIA_NAME(code)                                                                           \
  case code:                                                                                       \
    return #code
  switch (status) {
    TILIA_NAME(CL_DEVICE_NOT_FOUND);
    TILIA_NAME(CL_DEVICE_NOT_AVAILABLE);
    TILIA_NAME(CL_COMPILER_NOT_AVAILABLE);
    TILIA_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    TILIA_NAME(CL_OUT_OF_RESOURCES);
    TILIA_NAME(CL_OUT_OF_HOST_MEMORY);
    TILIA_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    TILIA_NAME(CL_MEM_COPY_OVERLAP);
    TILIA_NAME(CL_BUILD_PROGRAM_FAILURE);
    TILIA_NAME(CL_MAP_FAILURE);
    TILIA_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    TILIA_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    TILIA_NAME(CL_COMPILE_PROGRAM_FAILURE);
    TILIA_NAME(CL_LINKER_NOT_AVAILABLE);
    TILIA_NAME(CL_LINK_PROGRAM_FAILURE);
    TILIA_NAME(CL_DEVICE_PARTITION_FAILED);
    TILIA_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    TILIA_NAME(CL_INVALID_VALUE);
    TILIA_NAME(CL_INVALID_DEVICE_TYPE);
    TILIA_NAME(CL_INVALID_PLATFORM);
    TILIA_NAME(CL_INVALID_DEVICE);
    TILIA_NAME(CL_INVALID_CONTEXT);
    TILIA_NAME(CL_INVALID_QUEUE_PROPERTIES);
    TILIA_NAME(CL_INVALID_COMMAND_QUEUE);
    TILIA_NAME(CL_INVALID_HOST_PTR);
    TILIA_NAME(CL_INVALID_MEM_OBJECT);
    TILIA_NAME(CL_INVALID_BINARY);
    TILIA_NAME(CL_INVALID_BUILD_OPTIONS);
    TILIA_NAME(CL_INVALID_PROGRAM);
    TILIA_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    TILIA_NAME(CL_INVALID_KERNEL_NAME);
    TILIA_NAME(CL_INVALID_KERNEL_DEFINITION);
    TILIA_NAME(CL_INVALID_KERNEL);
    TILIA_NAME(CL_INVALID_ARG_INDEX);
    TILIA_NAME(CL_INVALID_ARG_VALUE);
    TILIA_NAME(CL_INVALID_ARG_SIZE);
    TILIA_NAME(CL_INVALID_KERNEL_ARGS);
    TILIA_NAME(CL_INVALID_WORK_DIMENSION);
    TILIA_NAME(CL_INVALID_WORK_GROUP_SIZE);
    TILIA_NAME(CL_INVALID_WORK_ITEM_SIZE);
    TILIA_NAME(CL_INVALID_GLOBAL_OFFSET);
    TILIA_NAME(CL_INVALID_EVENT_WAIT_LIST);
    TILIA_NAME(CL_INVALID_EVENT);
    TILIA_NAME(CL_INVALID_OPERATION);
    TILIA_NAME(CL_INVALID_BUFFER_SIZE);
    TILIA_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    TILIA_NAME(CL_INVALID_PROPERTY);
    TILIA_NAME(CL_INVALID_COMPILER_OPTIONS);
    TILIA_NAME(CL_INVALID_LINKER_OPTIONS);
    TILIA_NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
    TILIA_NAME(CL_PLATFORM_NOT_FOUND_KHR);
  default:
    return "a status of the driver's own";
  }
#undef TILIA_NAME
}

} // namespace

void check(cl_int status, std::string_view call) {
  if (status == CL_SUCCESS)
    return;
  const std::string message = fmt::format("{} failed with {} ({})", call, name_of(status), status);
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    throw memory_error(message);
  throw device_error(message);
}

void check_wait(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS)
    throw device_error(fmt::format(
        "{} failed with {} ({}); the results of statements that were still queued are lost", call,
        name_of(status), status));
}

} // namespace tilia::detail
