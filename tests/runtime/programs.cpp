#include "support/rows.hpp"

#include "runtime/context.hpp"
#include "runtime/opencl.hpp"
#include "runtime/program_cache.hpp"

using namespace tests;
using namespace tilia::detail;

BOOST_AUTO_TEST_SUITE(programs)

BOOST_AUTO_TEST_CASE(a_failed_build_gives_its_log) {
  kernel_call call("broken");
  call.append("KERNEL(1)() { no_such_name = 1; }");
  BOOST_CHECK_EXCEPTION(tilia::current_device().context().launch(call, {1, 1}), tilia::device_error,
                        says("no_such_name"));
}

BOOST_AUTO_TEST_CASE(a_status_is_given_by_name) {
  BOOST_CHECK_EXCEPTION(check(-52, "a launch"), tilia::device_error,
                        says("a launch failed with CL_INVALID_KERNEL_ARGS"));
  BOOST_CHECK_EXCEPTION(check(-4, "a launch"), tilia::memory_error,
                        says("CL_MEM_OBJECT_ALLOCATION_FAILURE"));
}

BOOST_AUTO_TEST_CASE(another_driver_option_or_source_is_another_entry) {
  const std::string key = cache_key("driver 1", "-a", "source");
  BOOST_TEST(key == cache_key("driver 1", "-a", "source"));
  BOOST_TEST(key != cache_key("driver 2", "-a", "source"));
  BOOST_TEST(key != cache_key("driver 1", "-b", "source"));
  BOOST_TEST(key != cache_key("driver 1", "-a", "source "));
  BOOST_TEST(key != cache_key("driver 1", "-as", "ource"));
}

BOOST_AUTO_TEST_CASE(a_buffer_is_recycled_only_once_it_is_free) {
  context& device = tilia::current_device().context();
  auto first = device.lease(100000);
  const buffer* const address = first.get();
  const auto second = device.lease(100000);
  BOOST_TEST(second.get() != address);
  first.reset();
  BOOST_TEST(device.lease(99999).get() == address);
}

BOOST_AUTO_TEST_SUITE_END()
