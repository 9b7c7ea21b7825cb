#include "plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <regex>
#include <stdexcept>
#include <utility>

namespace benchmarks {
namespace {

constexpr double width = 460;
constexpr double height = 320;
constexpr double margin = 45;

std::string text_at(double x, double y, const char* anchor, const std::string& words,
                    const char* colour = "#333") {
  const std::string escaped = std::regex_replace(
      std::regex_replace(words, std::regex("&"), "&amp;"), std::regex("<"), "&lt;");
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}' fill='{}'>{}</text>\n", x, y,
                     anchor, colour, escaped);
}

std::string drawn(const chart& shown) {
  const double least = std::log2(shown.curves.front().points.front().first);
  const double most = std::max(least + 1, std::log2(shown.curves.front().points.back().first));
  double top = 0;
  for (const curve& line : shown.curves)
    for (const auto& point : line.points)
      top = std::max(top, point.second);
  const double decade = std::pow(10, std::floor(std::log10(top)));
  const double step = top / decade > 5 ? decade : decade / 2;
  top = std::ceil(top / step) * step;
  const auto x_of = [&](double size) {
    return margin + (std::log2(size) - least) / (most - least) * (width - 1.6 * margin);
  };
  const auto y_of = [&](double rate) {
    return height - margin - rate / top * (height - 2 * margin);
  };

  std::string svg =
      text_at(margin, 25, "start", shown.title) + text_at(width / 2, height - 8, "middle", "n");
  for (int line = 0; line <= std::lround(top / step); ++line)
    svg += fmt::format("<path d='M{} {:.0f}H{}' stroke='#ddd'/>\n", margin, y_of(line * step),
                       width - 0.6 * margin) +
           text_at(margin - 6, y_of(line * step) + 4, "end", fmt::format("{:g}", line * step));
  for (auto power = static_cast<int>(std::ceil(least)); power <= most; ++power)
    svg += text_at(x_of(std::ldexp(1, power)), height - margin + 17, "middle",
                   std::to_string(1 << power));
  constexpr std::array colours{"#0b7a3e", "#c2571a", "#3366bb", "#8a4fa8", "#777"};
  for (std::size_t number = 0; number < shown.curves.size(); ++number) {
    const char* const colour = colours.at(number % colours.size());
    svg += fmt::format("<polyline fill='none' stroke='{}' stroke-width='2' points='", colour);
    for (const auto& [size, rate] : shown.curves[number].points)
      svg += fmt::format("{:.1f},{:.1f} ", x_of(size), y_of(rate));
    svg += "'/>\n" + text_at(margin + 8, margin + 16 * static_cast<double>(number + 1), "start",
                             shown.curves[number].name, colour);
  }
  return svg;
}

} // namespace

void write_plot(const std::string& path, const std::vector<chart>& charts) {
  std::ofstream file(path);
  file << fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n",
      width * static_cast<double>(charts.size()), height);
  double left = 0;
  for (const chart& shown : charts)
    file << fmt::format("<g transform='translate({})'>\n{}</g>\n",
                        std::exchange(left, left + width), drawn(shown));
  if (!(file << "</svg>\n" << std::flush))
    throw std::runtime_error(path + " cannot be written");
}

} // namespace benchmarks
