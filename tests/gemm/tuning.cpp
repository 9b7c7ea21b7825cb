#include "support/folder.hpp"
#include "support/rows.hpp"
#include "support/ways.hpp"

#include "ops/gemm/gpu/tiling.hpp"
#include "runtime/saved_tuning.hpp"

#include <filesystem>
#include <fstream>

BOOST_AUTO_TEST_SUITE(tunings)

using namespace tests;
using namespace tilia::detail;
using tilia::tuning;

namespace {

device_profile small_gpu() {
  device_profile profile;
  profile.name = "Example GPU";
  profile.platform = "Example";
  profile.type = tilia::device_type::gpu;
  profile.limits = {1 << 30, 1 << 28, 16 << 10, 64, 8, true};
  return profile;
}

} // namespace

BOOST_AUTO_TEST_CASE(candidates_give_right_products) {
  const tilia::device device = tilia::current_device();
  const std::vector<tuning> candidates = tilia::tuning_candidates<float>(device);
  const tuning before = tilia::current_tuning<float>(device);
  const rows<float> a = pattern<float>(1301, 531);
  const rows<float> b = pattern<float>(531, 1699, 1);
  const rows<float> ab = loop_product(a, b);
  const bool cpu = device.type() == tilia::device_type::cpu;
  const tilia::scoped_settings scope(
      {cpu ? tilia::product_method::cpu : tilia::product_method::packed, 0});
  for (const tuning& chosen :
       {candidates.front(), candidates[candidates.size() / 2], candidates.back()}) {
    tilia::use_tuning<float>(device, chosen);
    BOOST_TEST((tilia::current_tuning<float>(device) == chosen));
    BOOST_TEST(holds(tilia::matrix<float>(prod(matrix_of(a), matrix_of(b))), ab));
  }
  BOOST_CHECK_EXCEPTION(tilia::use_tuning<float>(device, {{"rows", 1000}}), tilia::device_error,
                        says("1000"));
  tilia::use_tuning<float>(device, before);
}

BOOST_AUTO_TEST_CASE(a_small_device_has_defaults_and_candidates_within_its_limits) {
  for (const element_type type : {element_type::float32, element_type::float64}) {
    const std::int64_t bytes = facts(type).bytes;
    std::vector<tuning> all = tilings_to_try(small_gpu(), bytes);
    BOOST_TEST(!all.empty());
    all.emplace_back();
    for (const tuning& tuned : all)
      for (const std::int64_t m : {2, 100, 5000}) {
        const tiling chosen =
            tiled_choices(small_gpu(), {type, m, 3000, 500}, tuned, reading::packed).at(0).tiles;
        BOOST_TEST(chosen.threads() <= 64);
        BOOST_TEST(chosen.local_numbers() * bytes <= 16 << 10);
        if (m == 5000 && !tuned.empty())
          BOOST_TEST(chosen.depth == tuned.at("depth"));
      }
  }
}

BOOST_FIXTURE_TEST_CASE(saved_tuning_is_found_again, own_cache) {
  const device_profile device = small_gpu();
  saved_tuning first(device);
  first.set("double", {{"depth", 8}});
  const std::string path = first.save();
  BOOST_TEST((saved_tuning(device).get("double") == tuning{{"depth", 8}}));

  // Version 1, with its name, as an editor may have saved it.
  BOOST_TEST(std::filesystem::path(path).filename() == "tuning-99f610913dac78cb.json");
  std::ofstream(path) << "\xef\xbb\xbf"
                      << R"({"version": 1, "platform": "Example", "device": "Example GPU",)"
                      << "\r\n"
                      << R"("products": {"float": {"tile_rows": 64, "tile_columns": 64, )"
                      << R"("group_rows": 8, "group_columns": 8, "depth": 8}}})"
                      << "\r\n";
  BOOST_TEST(tiling_from(saved_tuning(device).get("float"), device, 4).value().tile.rows == 64);

  for (const char* unusable : {"", R"({"version": 1, "prod)", "[]",
                               R"({"version": 2, "products": {"float": {"depth": 8}}})"}) {
    std::ofstream(path) << unusable;
    BOOST_TEST(saved_tuning(device).get("float").empty());
  }
}

BOOST_FIXTURE_TEST_CASE(a_deeply_nested_version_is_ignored, own_cache) {
  const device_profile device = small_gpu();
  const std::string path = saved_tuning(device).save();
  std::ofstream(path) << R"({"version": )" << std::string(200000, '[') << std::string(200000, ']')
                      << R"(, "products": {"float": {"depth": 8}}})";
  BOOST_TEST(saved_tuning(device).get("float").empty());
  BOOST_TEST(saved_tuning(device).save() == path);
}

BOOST_FIXTURE_TEST_CASE(the_tuning_of_a_later_release_is_kept, own_cache) {
  const device_profile device = small_gpu();
  const std::string path = saved_tuning(device).save();
  const std::string later = R"({"version": 2})";
  std::ofstream(path) << later;
  BOOST_CHECK_EXCEPTION(saved_tuning(device).save(), tilia::error, says("later release"));
  BOOST_TEST(std::filesystem::file_size(path) == later.size());
}

BOOST_AUTO_TEST_SUITE_END()
