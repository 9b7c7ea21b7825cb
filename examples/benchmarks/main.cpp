#include "timing.hpp"

#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  benchmarks::start(argc, argv);
  benchmarks::time_cases();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
