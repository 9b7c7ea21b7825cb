// Write a formula as one statement, and it makes the fewest passes over memory.
#include <tilia/tilia.hpp>

#include <iostream>

int main() try {
  // One layer of a neural network: weights times inputs, plus a bias for each row, through tanh.
  constexpr std::size_t n = 500;
  const tilia::matrix<float> weights = tilia::random_matrix<float>(n, n, 1, tilia::normal{0, 0.05});
  const tilia::matrix<float> inputs = tilia::random_matrix<float>(n, n, 2);
  const tilia::vector<float> bias = tilia::random_vector<float>(n, 3);
  const tilia::scalar_vector<float> ones(n); // takes no storage

  // plan_of() runs statements, and tells what they took.
  tilia::matrix<float> stepwise;
  std::cout << "In three statements:\n"
            << tilia::plan_of([&] {
                 stepwise = prod(weights, inputs);
                 stepwise += outer_prod(bias, ones);
                 stepwise = element_tanh(stepwise);
               });

  // Here the sum and the tanh run inside the product, as each entry is finished.
  tilia::matrix<float> fused;
  std::cout << "\nIn one:\n"
            << tilia::plan_of(
                   [&] { fused = element_tanh(prod(weights, inputs) + outer_prod(bias, ones)); });

  // A reduction takes any formula, and does not form it.
  const float difference = max(element_abs(fused - stepwise));
  std::cout << "\nlargest difference: " << difference << '\n';
  return difference < 1e-6F ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
