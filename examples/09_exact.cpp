// Exact arithmetic: products, powers and elimination modulo a prime.
#include <tilia/tilia.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

int main() try {
  using tilia::residue;

  // The modulus is chosen when the program runs, and any whole numbers can be copied in.
  const tilia::modulus p(2305843009213693951); // 2^61 - 1
  tilia::matrix<residue> small(2, 2, p);
  copy(std::vector<std::vector<int>>{{1, 1}, {1, 0}}, small);
  std::cout << "Fibonacci number 10^18, modulo " << p << ": "
            << power(small, 1000000000000000000)(0, 1) << '\n';

  // A product of thin matrices has a low rank.
  const tilia::uniform<std::int64_t> any{-1000000, 1000000};
  const tilia::matrix<residue> tall(tilia::random_matrix<std::int64_t>(300, 297, 1, any), p);
  const tilia::matrix<residue> wide(tilia::random_matrix<std::int64_t>(297, 300, 2, any), p);
  tilia::matrix<residue> a = prod(tall, wide);
  const tilia::matrix<residue> kernel = null_space(a);
  std::cout << "rank " << rank(a) << ", nullity " << kernel.size2() << ", A times its null space "
            << corner(prod(a, kernel), 1, 3) << '\n';

  // Integers mix with residues. Nothing is rounded, so the solution is the very vector.
  a += 5 * tilia::identity_matrix<int>(300);
  const tilia::vector<residue> x = column(tall, 0);
  const tilia::vector<residue> solved = solve(a, prod(a, x));
  std::cout << "determinant " << determinant(a) << ", error " << corner(solved - x) << '\n';

  // Products of integers have at least 32 bits. A cast of one operand asks for 64.
  const tilia::matrix<std::int16_t> m(200, 200, 30000);
  const tilia::matrix<std::int64_t> squared = prod(tilia::element_cast<std::int64_t>(m), m);
  std::cout << "200 * 30000^2 = " << squared(0, 0) << '\n';
  return kernel.size2() == 3 && solved(299) == x(299) && squared(0, 0) == 180000000000 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
