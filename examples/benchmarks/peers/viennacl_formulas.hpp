// ViennaCL's side of the formula benchmarks, on n×n floats.
#pragma once

#include "../timing.hpp"

#include <cstddef>

namespace benchmarks {

contender viennacl_elementwise(std::size_t n);
contender viennacl_matrix_vector(std::size_t n);
contender viennacl_product_plus(std::size_t n);

} // namespace benchmarks
