// Ranks the pages of a web by PageRank: 14_page_rank [links.mtx]. Entry (i, j) is a link from page
// i to page j. With no file, it makes a web in which low numbers are popular.
#include <tilia/tilia.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <random>
#include <vector>

using sparse = tilia::sparse_matrix<double>;
using vector = tilia::vector<double>;

sparse sample_web(std::size_t pages) {
  std::minstd_rand random(1);
  std::vector<tilia::triplet<double>> links; // row, column, value
  for (std::size_t page = 0; page < pages; ++page)
    for (std::size_t count = random() % 10; count > 0; --count)
      links.emplace_back(page, random() % (1 + random() % (1 + random() % pages)), 1);
  return {pages, pages, links};
}

int main(int argc, char** argv) try {
  sparse links;
  if (argc > 1)
    tilia::load(argv[1], links);
  else
    links = sample_web(100000);
  links.set_values(vector(links.nonzeros(), 1));

  // A reader follows one of a page's links, or else jumps to any page.
  const vector choices = row_sum(links);
  const sparse follows = prod(trans(links), sparse_diagonal(0.85 / element_max(choices, 1)));
  const auto pages = static_cast<double>(links.size1());
  vector rank(links.size1(), 1 / pages);
  int steps = 0;
  for (double change = 1; change > 1e-10; ++steps) {
    vector next = prod(follows, rank);
    next += (1 - sum(next)) / pages;
    change = norm_1(next - rank);
    rank = next;
  }

  const tilia::vector<std::int64_t> best = argsort(-rank);
  std::cout << links.nonzeros() << " links, " << steps << " steps\n"
            << "the best pages: " << corner(best) << "\n"
            << "their ranks:    " << corner(project(rank, best)) << '\n';
  return argc > 1 || best(0) < 100 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
