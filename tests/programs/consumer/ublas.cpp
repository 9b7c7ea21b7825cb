#include <boost/numeric/ublas/matrix.hpp>

#include <type_traits>

int main() try {
  const boost::numeric::ublas::matrix<float> a(2, 2, 3);
  static_assert(std::is_base_of_v<tilia::matrix_expression<std::decay_t<decltype(a)>>,
                                  std::decay_t<decltype(a)>>);
  return norm_1(prod(a, a)) == 36 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
