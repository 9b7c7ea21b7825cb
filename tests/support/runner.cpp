// Boost.Test itself, with its `main`, compiled once for every test program.
#define BOOST_TEST_MODULE tilia
#include <boost/test/included/unit_test.hpp>
