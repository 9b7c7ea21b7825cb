// Fits a cubic to noisy samples, by QR.
#include <tilia/tilia.hpp>

#include <cmath>
#include <iostream>

int main() try {
  constexpr std::size_t samples = 100000;
  const tilia::vector<float> t = tilia::random_vector<float>(samples, 1, tilia::uniform{-1, 1});

  // Column j holds t to the power j.
  tilia::matrix<float, tilia::column_major> powers(samples, 4, 1);
  for (std::size_t j = 1; j < powers.size2(); ++j)
    column(powers, j) = element_prod(column(powers, j - 1), t);

  const tilia::vector<float> truth{2, -1, 0.5, 3};
  const tilia::vector<float> measured =
      prod(powers, truth) + tilia::random_vector<float>(samples, 2, tilia::normal{0, 0.1});

  // QR does not square the condition number, as the normal equations would.
  const tilia::vector<float> fitted = least_squares(powers, measured);
  std::cout << "true:   " << truth << "\nfitted: " << fitted
            << "\nnoise:  " << norm_2(prod(powers, fitted) - measured) / std::sqrt(samples) << '\n';
  return norm_inf(fitted - truth) < 0.01F ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
