#pragma once

#include <string>
#include <vector>

namespace benchmarks {

struct curve {
  std::string name;
  /// A size and a rate, from the smallest size.
  std::vector<std::pair<double, double>> points;
};

struct chart {
  std::string title;
  std::vector<curve> curves;
};

/// Writes charts side by side as SVG, with sizes on a scale of powers of two.
void write_plot(const std::string& path, const std::vector<chart>& charts);

} // namespace benchmarks
