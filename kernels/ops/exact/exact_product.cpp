#include "ops/exact/exact_product.hpp"

#include "ir/node_pool.hpp"
#include "ir/residues.hpp"
#include "ops/exact/encoding.hpp"
#include "ops/exact/planes.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/gemm/self_check.hpp"
#include "runtime/rounding.hpp"

#include <tilia/plan.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace tilia::detail {
namespace {

/// The narrowest integer that holds an operand's values, as far as they matter to the result.
element_type range_of(const node& operand, element_type result) {
  const element_type own = operand.values.type;
  if (!is_integer(own))
    return result;
  const bool fills_result = facts(own).bytes >= facts(result).bytes;
  if (operand.is(op::convert) && operand.modulus == 0 && is_integer(operand.left().values.type)) {
    const element_type inner = range_of(operand.left(), result);
    if (facts(inner).bytes < facts(own).bytes &&
        (fills_result || is_signed(own) || !is_signed(inner)))
      return inner;
  }
  return fills_result ? result : own;
}

exact_problem problem_of(const node& core) {
  const element_type result = core.operand_type;
  return {core.modulus, result, range_of(core.left(), result), range_of(core.right(), result),
          core.left().values.size.columns};
}

/// The multiply, and the words that it takes.
struct digit_multiply {
  product_method method;
  element_type word;
};

digit_multiply multiply_for(execution& run, const node& core) {
  const extent size = core.values.size;
  const index depth = core.left().values.size.columns;
  const element_type four = element_type::four_digits;
  const product_method best = method_for(run, {four, size.rows, size.columns, parts_in(depth, 4)});
  if (uses_tensor_cores(best) || (best == product_method::cpu && run.profile().multiplies_bytes &&
                                  passes_self_check(run.device(), best, four)))
    return {best, four};
  const element_type two = element_type::two_digits;
  return {method_for(run, {two, size.rows, size.columns, parts_in(depth, 2)}), two};
}

/// A run of words of each operand, whose product is added to `carry` times the sum so far.
struct link {
  index left_first;
  index right_first;
  index words;
  std::uint64_t carry;
};

/// What makes a signed operand that is narrower than the result unsigned.
std::uint64_t sign_offset(element_type range, element_type result) {
  const index bytes = facts(range).bytes;
  return is_signed(range) && bytes < facts(result).bytes ? std::uint64_t{1} << (8 * bytes - 1) : 0;
}
/// What is added to a number, so that its bytes less 128 are its signed limbs.
std::uint64_t centres_of(index limbs) { return 0x8080808080808080 >> (64 - 8 * limbs); }

class exact_product {
public:
  exact_product(execution& run, const output& work, const encoding& chosen)
      : run_(&run), work_(work), size_(work.destination.size), problem_(problem_of(*work.core)),
        encoding_(chosen), multiply_(multiply_for(run, *work.core)),
        left_operand_(operand(work.core->left(), false)),
        right_operand_(operand(work.core->right(), true)),
        left_(run, *left_operand_, format(false)), right_(run, *right_operand_, format(true)) {}

  void by_remainders() {
    const scratch_matrix planes(*run_, element_type::uint8,
                                {encoding_.products * size_.rows, size_.columns});
    for (index t = 0; t < encoding_.products; ++t) {
      const view plane = sliced(planes.entries(), {size_, {t * size_.rows, 0}});
      std::vector<link> links;
      add_links(links, {t * left_.words(), t * left_.words(), left_.words(), 0});
      for (const link& next : links)
        launch(sum_through(next, plane, small_moduli.at(static_cast<std::size_t>(t))));
    }
    decode(*run_, work_, planes);
  }

  /// By Horner's rule over the diagonals i + j of the limbs. The right operand's are in reverse,
  /// so each diagonal is one run of words.
  void by_limbs() {
    const index words = left_.words();
    const index last = encoding_.right_planes - 1;
    std::vector<link> links;
    for (index d = std::min(encoding_.left_planes + last, facts(problem_.result).bytes) - 1; d >= 0;
         --d) {
      const index first = std::max<index>(0, d - last);
      const index count = std::min(d + 1, encoding_.left_planes) - first;
      add_links(links, {first * words, (last - d + first) * words, count * words,
                        links.empty() ? 0U : 256U});
    }
    const std::uint64_t p = problem_.modulus;
    const view so_far =
        links.size() == 1 ? view() : scratch(p != 0 ? storage_for(p) : problem_.result, size_);
    for (std::size_t l = 0; l + 1 < links.size(); ++l)
      launch(sum_through(links[l], so_far, p));
    const output ending = sum_through(links.back(), so_far, p);
    *work_.core = nodes_.apply(op::convert, arithmetic_of(*work_.core), unshifted(*ending.root));
    launch({work_.destination, work_.root, ending.core, work_.old});
  }

private:
  /// As (row, depth), and reduced if it is an integer beside residues.
  node* operand(node& given, bool right) {
    if (right)
      transpose(given);
    return &nodes_.apply(op::convert, arithmetic_of(*work_.core), given);
  }

  plane_format format(bool right) const {
    const element_type range = right ? problem_.right : problem_.left;
    const index planes = right ? encoding_.right_planes : encoding_.left_planes;
    const bool fits_int =
        problem_.modulus == 0 && (facts(range).bytes < 4 || range == element_type::int32);
    plane_format made{encoding_.remainders,
                      planes,
                      multiply_.word,
                      fits_int ? element_type::int32 : problem_.result,
                      right,
                      0,
                      problem_.modulus};
    if (problem_.modulus == 0)
      made.offset = sign_offset(range, problem_.result);
    if (right && (problem_.modulus != 0 || range == problem_.result))
      made.offset = centres_of(std::min<index>(planes, 8));
    return made;
  }

  void add_links(std::vector<link>& links, link whole) const {
    const index most = encoding_.interval / digits_in(multiply_.word);
    for (index done = 0; done < whole.words; done += links.back().words)
      links.push_back({whole.left_first + done, whole.right_first + done,
                       std::min(most, whole.words - done), done == 0 ? whole.carry : 1});
  }

  /// The step that takes the sum so far through one link, modulo m or wrapping.
  output sum_through(const link& next, const view& so_far, std::uint64_t m) {
    node& product = nodes_.apply(
        op::product, {multiply_.word}, nodes_.load(left_.columns(next.left_first, next.words)),
        nodes_.load(transposed(right_.columns(next.right_first, next.words))));
    const element_type type = m != 0 ? element_type::uint32 : problem_.result;
    node* sum = &product;
    if (next.carry != 0)
      sum = &plus(*sum, times(next.carry, nodes_.load(so_far), type), type);
    if (m != 0) { // a multiple of m makes it positive
      node& lift = nodes_.integer(type, size_, (largest_digit_sum + m - 1) / m * m);
      sum = &nodes_.apply(op::convert, {{}, m}, plus(*sum, lift, type));
    }
    return {so_far, sum, &product};
  }

  /// The limbs were those of A + a and B − b. So A·B is their product, plus b times the sum of the
  /// row of A, plus a·b·k, less a times the sum of the column of B.
  node& unshifted(node& product) {
    if (problem_.modulus != 0)
      return product;
    const element_type type = problem_.result;
    const std::uint64_t a = format(false).offset;
    const std::uint64_t b = centres_of(encoding_.right_planes) - format(true).offset;
    node* sum = &product;
    if (b != 0) {
      node& term = row_sums(*left_operand_, b, 0);
      take_slice(term, {size_, {}, {1, 0}, {}});
      sum = &plus(*sum, term, type);
    }
    if (a != 0) {
      node& term =
          row_sums(*right_operand_, -a, a * b * static_cast<std::uint64_t>(problem_.depth));
      take_slice(term, {size_, {}, {}, {1, 0}});
      sum = &plus(*sum, term, type);
    }
    return *sum;
  }

  /// Queues `factor` times the sum of each row, plus `addend`.
  node& row_sums(node& operand, std::uint64_t factor, std::uint64_t addend) {
    const element_type type = problem_.result;
    node& sums = nodes_.apply(op::sum, {type}, operand);
    const view result = scratch(type, sums.values.size);
    output work{result,
                &plus(times(factor, sums, type), nodes_.integer(type, result.size, addend), type),
                &sums};
    op::sum.core->launch(*run_, work);
    return nodes_.load(result);
  }

  node& plus(node& a, node& b, element_type type) { return nodes_.apply(op::add, {type}, a, b); }
  node& times(std::uint64_t factor, node& a, element_type type) {
    return nodes_.apply(op::multiply, {type}, nodes_.integer(type, a.values.size, factor), a);
  }
  view scratch(element_type type, extent size) {
    return scratch_.emplace_back(*run_, type, size).entries();
  }
  void launch(const output& work) const { multiply(*run_, work, multiply_.method); }

  execution* run_;
  output work_;
  extent size_;
  exact_problem problem_;
  encoding encoding_;
  digit_multiply multiply_;
  node_pool nodes_;
  node* left_operand_;
  node* right_operand_;
  encoded_operand left_;
  encoded_operand right_;
  std::deque<scratch_matrix> scratch_;
};

} // namespace

bool suits_exact_engine(execution& run, const output& work) {
  const node& core = *work.core;
  if (is_batch(core) || !is_integer(core.values.type))
    return false;
  if (core.modulus != 0)
    return true;
  const exact_problem problem = problem_of(core);
  const extent size = core.values.size;
  const index least = std::min({size.rows, size.columns, problem.depth});
  if (least < 64)
    return false;
  const index products = choose_encoding(problem).products;
  const digit_multiply how = multiply_for(run, core);
  // A CPU multiplies a word of digits as fast as an int, and four times as fast as a long.
  if (how.method == product_method::cpu)
    return least >= 128 &&
           products < digits_in(how.word) * (facts(problem.result).bytes == 8 ? 4 : 1);
  // The launches for each product take as long as this many plain multiplications.
  const double launches = 3e8 * static_cast<double>(products);
  return uses_tensor_cores(how.method) &&
         (run.options().settings.preferred_method == how.method ||
          (problem.depth >= 256 &&
           static_cast<double>(count_of(size)) * static_cast<double>(problem.depth) >= launches));
}

workspace_rates exact_workspace(execution& run, const output& work) {
  const exact_problem problem = problem_of(*work.core);
  const encoding chosen = choose_encoding(problem);
  const index digit_bytes = 4 / digits_in(multiply_for(run, *work.core).word);
  // A multiply may take twice as much again as the planes that it is given.
  const auto rate = [&](index planes) {
    return digit_bytes * (planes + 2 * (chosen.remainders ? 1 : planes));
  };
  return {{rate(chosen.left_planes), rate(chosen.right_planes)},
          chosen.remainders ? chosen.products : facts(problem.result).bytes};
}

void multiply_exactly(execution& run, output work, const std::optional<encoding>& given) {
  if (!runs_along_rows(work.destination))
    transpose(work);
  const encoding chosen = given ? *given : choose_encoding(problem_of(*work.core));
  plan* const recorded = run.options().recorded;
  const std::size_t earlier = recorded != nullptr ? recorded->methods.size() : 0;
  exact_product product(run, work, chosen);
  if (chosen.remainders)
    product.by_remainders();
  else
    product.by_limbs();
  if (recorded != nullptr) {
    recorded->methods.resize(earlier + 1);
    std::string& name = recorded->methods.back();
    name = fmt::format("{} int8x{}", name.substr(0, name.find(' ')), chosen.products);
  }
}

} // namespace tilia::detail
