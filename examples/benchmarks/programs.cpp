// Times whole jobs, written as a user would first write them. On a CPU the peer is Eigen on
// OpenBLAS. On a GPU, peers/pytorch_programs.py times the same jobs. Arguments choose the cases
// whose titles contain them, and `--first=1` times one run of each, with its builds.
#include "peers/eigen_programs.hpp"
#include "timing.hpp"

#include <fmt/format.h>
#include <tilia/tilia.hpp>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <exception>
#include <stdexcept>

namespace benchmarks {
namespace {

using tilia::identity_matrix;
using tilia::matrix;
using tilia::vector;
using labels = vector<std::int64_t>;

template <class T>
matrix<T> gaussian(std::size_t m, std::size_t n, std::uint64_t seed, double deviation = 1) {
  return tilia::random_matrix<T>(m, n, seed, tilia::normal{0, deviation});
}

template <class T> host_matrix<T> on_host(const matrix<T>& a) {
  host_matrix<T> copied{a.size1(), a.size2(), std::vector<T>(a.size1() * a.size2())};
  copy(a, tilia::strided_matrix<T>{copied.entries.data(), a.size1(), a.size2(),
                                   static_cast<std::ptrdiff_t>(a.size2()), 1});
  return copied;
}

/// `peer()` makes the same job for Eigen.
template <class Peer> void time_job(const std::string& title, const job& ours, Peer peer) {
  if (!option("first").empty()) {
    const auto start = std::chrono::steady_clock::now();
    const tilia::plan done = tilia::plan_of(ours);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print("| {} | {:.2f} s | {} builds |\n", title, taken.count(), done.builds);
    return;
  }
  std::vector<contender> contenders{finished("Tilia", ours)};
  if (!on_gpu()) {
    const job theirs = peer();
    if (const double expected = theirs(); !(std::abs(ours() / expected - 1) < 1e-3))
      throw std::runtime_error(title + " differs from Eigen's");
    contenders.push_back({"Eigen", theirs});
  }
  report(title, contenders, 0, "ms");
}

void time_k_means(std::size_t count, std::size_t dimensions, std::size_t clusters) {
  const std::string title =
      fmt::format("k-means step, {}x{}, {} centres", count, dimensions, clusters);
  if (!wanted(title))
    return;
  const matrix<float> points = gaussian<float>(count, dimensions, 1);
  const matrix<float> centres = subrange(points, 0, clusters, 0, dimensions);
  const auto step = [&] {
    const labels label = row_argmin(each_row(row_sum(element_prod(centres, centres))) -
                                    2 * prod(points, trans(centres)));
    matrix<float> sums(clusters, dimensions);
    vector<float> sizes(clusters);
    project(sums, label, tilia::range::all()) += points;
    project(sizes, label) += 1;
    const matrix<float> moved = element_div(sums, each_column(element_max(sizes, 1)));
    return norm_frobenius(moved - centres).value();
  };
  time_job(title, step, [&] { return eigen_k_means(on_host(points), on_host(centres)); });
}

void time_training(std::size_t samples, const std::vector<std::size_t>& widths) {
  const std::string title =
      fmt::format("training step, batch {}, layers {}", samples, fmt::join(widths, "-"));
  if (!wanted(title))
    return;
  const matrix<float> input = gaussian<float>(samples, widths.front(), 1);
  const matrix<float> truth = element_equal(
      each_column(element_fmod(tilia::linspace(0, samples - 1, samples), widths.back())),
      each_row(tilia::linspace(0, widths.back() - 1, widths.back())));
  std::vector<matrix<float>> weights;
  std::vector<vector<float>> biases;
  std::vector<host_matrix<float>> first_weights;
  for (std::size_t k = 1; k < widths.size(); ++k) {
    weights.push_back(gaussian<float>(widths[k - 1], widths[k], 1 + k,
                                      std::sqrt(2. / static_cast<double>(widths[k - 1]))));
    biases.emplace_back(widths[k]);
    first_weights.push_back(on_host(weights.back()));
  }
  const float rate = learning_rate / static_cast<float>(samples);
  const auto step = [&] {
    const matrix<float> first = element_max(prod(input, weights[0]) + each_row(biases[0]), 0);
    const matrix<float> second = element_max(prod(first, weights[1]) + each_row(biases[1]), 0);
    const matrix<float> at_output =
        row_softmax(prod(second, weights[2]) + each_row(biases[2])) - truth;
    const matrix<float> at_second = where(second > 0, prod(at_output, trans(weights[2])), 0);
    const matrix<float> at_first = where(first > 0, prod(at_second, trans(weights[1])), 0);
    const auto descend = [&](std::size_t k, const matrix<float>& in,
                             const matrix<float>& gradient) {
      weights[k] -= rate * prod(trans(in), gradient);
      biases[k] -= rate * column_sum(gradient);
    };
    descend(2, second, at_output);
    descend(1, first, at_second);
    descend(0, input, at_first);
    return norm_2(biases[0]).value();
  };
  time_job(title, step,
           [&] { return eigen_training(on_host(input), on_host(truth), first_weights); });
}

void time_gaussian_process(std::size_t count, std::size_t queries) {
  const std::string title = fmt::format("Gaussian process, {} points, {} queries", count, queries);
  if (!wanted(title))
    return;
  const matrix<float> points = gaussian<float>(count, 8, 1);
  const matrix<float> places = gaussian<float>(queries, 8, 2);
  const auto covariance = [](const matrix<float>& a, const matrix<float>& b) -> matrix<float> {
    return element_exp(prod(a, trans(b)) - each_column(row_sum(element_prod(a, a)) / 2) -
                       each_row(row_sum(element_prod(b, b)) / 2));
  };
  const auto predict = [&] {
    matrix<float> k = covariance(points, points);
    diag(k) += noise_variance;
    const auto factor = cholesky(k);
    const matrix<float> across = covariance(points, places);
    const vector<float> means = prod(trans(across), factor.solve(element_sin(row_sum(points))));
    const matrix<float> v = solve(factor.lower(), across, tilia::lower_tag());
    const vector<float> variances = 1 - column_sum(element_prod(v, v));
    return (norm_2(means) + norm_2(variances)).value();
  };
  time_job(title, predict,
           [&] { return eigen_gaussian_process(on_host(points), on_host(places)); });
}

void time_ridge(std::size_t count, std::size_t features) {
  const std::string title = fmt::format("ridge regression, {}x{}", count, features);
  if (!wanted(title))
    return;
  const matrix<double> x = gaussian<double>(count, features, 1);
  const matrix<double> targets = gaussian<double>(count, 1, 2);
  const auto fit = [&, y = vector<double>(column(targets, 0))] {
    const matrix<double> centred = x - each_row(column_mean(x));
    const vector<double> w =
        cholesky(prod(trans(centred), centred) + identity_matrix<double>(features))
            .solve(prod(trans(centred), y));
    return norm_2(y - prod(centred, w)).value();
  };
  time_job(title, fit, [&] { return eigen_ridge(on_host(x), on_host(targets)); });
}

void time_kalman(std::size_t states, std::size_t steps) {
  const std::string title = fmt::format("Kalman filter, {} states, {} steps", states, steps);
  if (!wanted(title))
    return;
  const std::size_t measured = states / 2;
  const matrix<double> f = gaussian<double>(states, states, 1, 0.9 / std::sqrt(states));
  const matrix<double> h = gaussian<double>(measured, states, 2);
  const matrix<double> z = gaussian<double>(steps, measured, 3);
  const auto filter = [&] {
    vector<double> x(states);
    matrix<double> p = identity_matrix<double>(states);
    for (std::size_t t = 0; t < steps; ++t) {
      x = prod(f, x);
      p = prod(f, prod(p, trans(f))) + identity_matrix<double>(states);
      const matrix<double> hp = prod(h, p);
      const matrix<double> gain =
          trans(solve(prod(hp, trans(h)) + identity_matrix<double>(measured), hp));
      x += prod(gain, row(z, t) - prod(h, x));
      p -= prod(gain, hp);
    }
    return norm_2(x).value();
  };
  time_job(title, filter, [&] { return eigen_kalman_filter(on_host(f), on_host(h), on_host(z)); });
}

void time_all() {
  time_k_means(2000, 8, 10);
  time_training(64, {32, 64, 64, 10});
  time_gaussian_process(300, 100);
  time_ridge(1000, 20);
  time_kalman(12, 100);
  if (on_gpu()) {
    time_k_means(1'000'000, 256, 1024);
    time_training(4096, {1024, 4096, 4096, 1000});
    time_gaussian_process(16384, 4096);
    time_ridge(1'000'000, 512);
    time_kalman(4096, 3);
  } else {
    time_k_means(100'000, 64, 256);
    time_training(512, {784, 1024, 1024, 100});
    time_gaussian_process(3000, 1000);
    time_ridge(50'000, 300);
    time_kalman(600, 3);
  }
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() { time_all(); }
