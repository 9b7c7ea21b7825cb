// Runs a test on the host and on the device.
#pragma once

#include <tilia/settings.hpp>

#include <boost/test/unit_test.hpp>

#include <limits>
#include <string>
#include <vector>

namespace tests {

struct way {
  std::string name;
  tilia::settings settings;
};

inline const way on_host{
    "host", {tilia::product_method::automatic, std::numeric_limits<std::size_t>::max()}};
/// A CPU leaves the small steps of a solver to the host.
inline const way as_usual{"default", {}};
inline const way on_device{"device", {tilia::product_method::automatic, 0}};

/// A CPU is slow to build kernels, so most tests leave small statements to its host.
struct as_users_have_it {
  tilia::scoped_settings scope{{}};
};

template <class Test> void in_each(const std::vector<way>& ways, Test test) {
  for (const way& chosen : ways) {
    const tilia::scoped_settings scope(chosen.settings);
    BOOST_TEST_CONTEXT("by way of " << chosen.name) { test(chosen); }
  }
}

template <class Test> void on_host_and_device(Test test) {
  in_each({on_host, on_device}, [&](const way& /*chosen*/) { test(); });
}

} // namespace tests
