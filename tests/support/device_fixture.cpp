#include <boost/test/unit_test.hpp>

#include <tilia/device.hpp>
#include <tilia/settings.hpp>

#include <iostream>

namespace {

/// Names the device. Statements run on it however small they are, unless a test says otherwise.
struct on_the_device {
  on_the_device() {
    const tilia::device device = tilia::current_device();
    std::cout << "Testing on " << device.name() << " (" << device.platform() << ", driver "
              << device.driver() << ")\n";
    // PoCL has a cache of its own, and filling Tilia's doubles the time of each build.
    if (device.platform() == "Portable Computing Language")
      tilia::set_cache_directory("");
  }
  tilia::scoped_settings scope{{tilia::product_method::automatic, 0}};
};

} // namespace

BOOST_TEST_GLOBAL_FIXTURE(on_the_device);
