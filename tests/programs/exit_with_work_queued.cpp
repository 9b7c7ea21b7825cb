// Static matrices outlive main, which returns with work still queued.
#include <tilia/tilia.hpp>

namespace {

tilia::matrix<float> global(300, 300);

tilia::matrix<float>& function_static() {
  static tilia::matrix<float> only(300, 300);
  return only;
}

} // namespace

int main() {
  global(0, 0) = 1;
  for (int round = 0; round < 4; ++round)
    function_static() += prod(global, global);
  global = prod(function_static(), global);
}
