// ViennaCL's platforms and devices, on Tilia's own.
#pragma once

#include <tilia/error.hpp>
#include <tilia/opencl.hpp>

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

namespace viennacl::ocl {

/// The types of device.
struct gpu_tag {};
struct cpu_tag {};
struct accelerator_tag {};
struct default_tag {};

/// ViennaCL tuned its kernels by these. Here every device's is `unknown`.
enum device_architecture_family {
  tesla,
  fermi,
  kepler,
  maxwell,
  evergreen,
  northern_islands,
  southern_islands,
  volcanic_islands,
  unknown
};

template <class Query, class Object>
std::string text_from(Query query, Object object, cl_uint name) {
  std::size_t size = 1;
  query(object, name, 0, nullptr, &size);
  std::vector<char> value(size);
  query(object, name, size, value.data(), nullptr);
  return value.data();
}

/// One of Tilia's devices, with ViennaCL's queries.
class device {
public:
  device(tilia::device own) : own_(std::move(own)) {}
  /// One of those that Tilia lists.
  explicit device(cl_device_id id) : own_(listed(id)) {}

  tilia::device handle() const { return own_; }
  cl_device_id id() const { return native_device(own_); }
  std::string name() const { return own_.name(); }
  std::string driver_version() const { return own_.driver(); }
  std::string vendor() const { return text(CL_DEVICE_VENDOR); }
  std::string version() const { return text(CL_DEVICE_VERSION); }
  std::string extensions() const { return text(CL_DEVICE_EXTENSIONS); }
  bool double_support() const { return own_.limits().has_double; }
  static std::string double_support_extension() { return "cl_khr_fp64"; }
  std::size_t max_compute_units() const { return own_.limits().compute_units; }
  std::size_t max_work_group_size() const { return own_.limits().work_group_size; }
  std::size_t global_mem_size() const { return own_.limits().memory; }
  std::size_t local_mem_size() const { return own_.limits().local_memory; }
  std::size_t max_mem_alloc_size() const { return own_.limits().largest_allocation; }
  cl_device_type type() const {
    if (own_.type() == tilia::device_type::gpu)
      return CL_DEVICE_TYPE_GPU;
    return own_.type() == tilia::device_type::cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ACCELERATOR;
  }

  /// OpenCL's other queries, by their own names.
#define TILIA_QUERY(Type, function, name)                                                          \
  Type function() const { return numbers<Type>(name, 1)[0]; }
  TILIA_QUERY(cl_uint, address_bits, CL_DEVICE_ADDRESS_BITS)
  TILIA_QUERY(cl_uint, available, CL_DEVICE_AVAILABLE)
  TILIA_QUERY(cl_uint, compiler_available, CL_DEVICE_COMPILER_AVAILABLE)
  TILIA_QUERY(cl_uint, endian_little, CL_DEVICE_ENDIAN_LITTLE)
  TILIA_QUERY(cl_uint, error_correction_support, CL_DEVICE_ERROR_CORRECTION_SUPPORT)
  TILIA_QUERY(cl_uint, global_mem_cache_type, CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)
  TILIA_QUERY(cl_uint, global_mem_cacheline_size, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE)
  TILIA_QUERY(cl_uint, host_unified_memory, CL_DEVICE_HOST_UNIFIED_MEMORY)
  TILIA_QUERY(cl_uint, image_support, CL_DEVICE_IMAGE_SUPPORT)
  TILIA_QUERY(cl_uint, local_mem_type, CL_DEVICE_LOCAL_MEM_TYPE)
  TILIA_QUERY(cl_uint, max_clock_frequency, CL_DEVICE_MAX_CLOCK_FREQUENCY)
  TILIA_QUERY(cl_uint, max_constant_args, CL_DEVICE_MAX_CONSTANT_ARGS)
  TILIA_QUERY(cl_uint, max_read_image_args, CL_DEVICE_MAX_READ_IMAGE_ARGS)
  TILIA_QUERY(cl_uint, max_samplers, CL_DEVICE_MAX_SAMPLERS)
  TILIA_QUERY(cl_uint, max_work_item_dimensions, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)
  TILIA_QUERY(cl_uint, max_write_image_args, CL_DEVICE_MAX_WRITE_IMAGE_ARGS)
  TILIA_QUERY(cl_uint, mem_base_addr_align, CL_DEVICE_MEM_BASE_ADDR_ALIGN)
  TILIA_QUERY(cl_uint, min_data_type_align_size, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE)
  TILIA_QUERY(cl_uint, vendor_id, CL_DEVICE_VENDOR_ID)
  TILIA_QUERY(cl_uint, native_vector_width_char, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR)
  TILIA_QUERY(cl_uint, native_vector_width_short, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT)
  TILIA_QUERY(cl_uint, native_vector_width_int, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT)
  TILIA_QUERY(cl_uint, native_vector_width_long, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG)
  TILIA_QUERY(cl_uint, native_vector_width_float, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)
  TILIA_QUERY(cl_uint, native_vector_width_double, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE)
  TILIA_QUERY(cl_uint, native_vector_width_half, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF)
  TILIA_QUERY(cl_uint, preferred_vector_width_char, CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR)
  TILIA_QUERY(cl_uint, preferred_vector_width_short, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT)
  TILIA_QUERY(cl_uint, preferred_vector_width_int, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT)
  TILIA_QUERY(cl_uint, preferred_vector_width_long, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG)
  TILIA_QUERY(cl_uint, preferred_vector_width_float, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT)
  TILIA_QUERY(cl_uint, preferred_vector_width_double, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE)
  TILIA_QUERY(cl_uint, preferred_vector_width_half, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF)
  TILIA_QUERY(cl_ulong, double_fp_config, CL_DEVICE_DOUBLE_FP_CONFIG)
  TILIA_QUERY(cl_ulong, single_fp_config, CL_DEVICE_SINGLE_FP_CONFIG)
  TILIA_QUERY(cl_ulong, execution_capabilities, CL_DEVICE_EXECUTION_CAPABILITIES)
  TILIA_QUERY(cl_ulong, global_mem_cache_size, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)
  TILIA_QUERY(cl_ulong, max_constant_buffer_size, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)
  TILIA_QUERY(cl_ulong, queue_properties, CL_DEVICE_QUEUE_PROPERTIES)
  TILIA_QUERY(std::size_t, image2d_max_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT)
  TILIA_QUERY(std::size_t, image2d_max_width, CL_DEVICE_IMAGE2D_MAX_WIDTH)
  TILIA_QUERY(std::size_t, image3d_max_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH)
  TILIA_QUERY(std::size_t, image3d_max_height, CL_DEVICE_IMAGE3D_MAX_HEIGHT)
  TILIA_QUERY(std::size_t, image3d_max_width, CL_DEVICE_IMAGE3D_MAX_WIDTH)
  TILIA_QUERY(std::size_t, max_parameter_size, CL_DEVICE_MAX_PARAMETER_SIZE)
  TILIA_QUERY(std::size_t, profiling_timer_resolution, CL_DEVICE_PROFILING_TIMER_RESOLUTION)
  TILIA_QUERY(cl_platform_id, platform, CL_DEVICE_PLATFORM)
#undef TILIA_QUERY
  std::vector<std::size_t> max_work_item_sizes() const {
    return numbers<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES, max_work_item_dimensions());
  }
  std::string opencl_c_version() const { return text(CL_DEVICE_OPENCL_C_VERSION); }
  std::string profile() const { return text(CL_DEVICE_PROFILE); }
  static device_architecture_family architecture_family() { return unknown; }

  std::string info() const {
    return "Name: " + name() + "\nVendor: " + vendor() + "\nDriver: " + driver_version() +
           "\nCompute units: " + std::to_string(max_compute_units()) +
           "\nMemory: " + std::to_string(global_mem_size()) + " bytes\n";
  }
  std::string full_info() const {
    return info() + "Version: " + version() + "\nExtensions: " + extensions() + '\n';
  }

  bool operator==(const device& other) const { return id() == other.id(); }
  bool operator!=(const device& other) const { return id() != other.id(); }

private:
  static tilia::device listed(cl_device_id id) {
    for (const tilia::device& candidate : tilia::devices())
      if (native_device(candidate) == id)
        return candidate;
    throw tilia::device_error("this cl_device_id is none of the devices that OpenCL lists");
  }

  std::string text(cl_device_info name) const { return text_from(clGetDeviceInfo, id(), name); }
  template <class T> std::vector<T> numbers(cl_device_info name, std::size_t count) const {
    std::vector<T> values(count);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): cl_platform_id is a pointer
    tilia::check_status(clGetDeviceInfo(id(), name, count * sizeof(T), values.data(), nullptr));
    return values;
  }

  tilia::device own_;
};

/// The devices that pass a test, best first.
template <class Test> std::vector<device> devices_where(Test test) {
  std::vector<device> found;
  for (const device candidate : tilia::devices())
    if (test(candidate))
      found.push_back(candidate);
  return found;
}

/// One of a list of devices, platforms or queues. Throws `tilia::device_error` if there is none.
template <class T> T numbered_in(const std::vector<T>& all, std::size_t number, const char* what) {
  if (number >= all.size())
    throw tilia::device_error("there is no " + std::string(what) + ' ' + std::to_string(number) +
                              " among " + std::to_string(all.size()));
  return all[number];
}

/// An OpenCL driver, and its devices.
class platform {
public:
  explicit platform(std::size_t number = 0);
  explicit platform(std::string name) : name_(std::move(name)) {}
  /// That of some device which Tilia lists. It is a template so that 0 is a number.
  template <class Id, std::enable_if_t<std::is_same_v<Id, cl_platform_id>, int> = 0>
  platform(Id wanted)
      : name_(numbered_in(devices_where([&](const device& d) { return d.platform() == wanted; }), 0,
                          "device of this platform numbered")
                  .handle()
                  .platform()) {}

  cl_platform_id id() const { return numbered_in(devices(), 0, "device").platform(); }
  std::string info() const { return name_; }
  std::vector<device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const {
    return devices_where([&](const device& d) {
      return d.handle().platform() == name_ &&
             (type == CL_DEVICE_TYPE_DEFAULT || (d.type() & type) != 0);
    });
  }

private:
  std::string name_;
};

inline std::vector<platform> get_platforms() {
  std::vector<platform> all;
  for (const tilia::device& member : tilia::devices())
    // NOLINTNEXTLINE(modernize-use-ranges): C++17
    if (std::none_of(all.begin(), all.end(),
                     [&](const platform& p) { return p.info() == member.platform(); }))
      all.emplace_back(member.platform());
  return all;
}

inline platform::platform(std::size_t number)
    : platform(numbered_in(get_platforms(), number, "platform")) {}

} // namespace viennacl::ocl
