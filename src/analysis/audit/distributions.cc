#include "analysis/audit/fidelity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "data/table/cell_format.h"

namespace churnlab {
namespace {

constexpr size_t kMostBars = 8;

struct Binning {
  std::vector<std::string> labels;
  // For a cell that is not blank.
  std::function<size_t(const Column&, size_t row)> bin_of;
};

Binning ByLevel(const Column& real, const DistinctValues& values, Owners owners) {
  const std::vector<HolderCount> holders = CountHolders(values, owners);
  std::vector<size_t> codes = AllRows(values.size());
  std::erase_if(codes, [&](size_t code) { return !holders[code].IsCommon(); });
  if (!real.IsNumeric()) {
    std::ranges::stable_sort(
        codes, [&](size_t a, size_t b) { return values.counts[a] > values.counts[b]; });
  }
  codes.resize(std::min(codes.size(), kMostBars));
  const auto key = [](const Column& column, size_t row) {
    return column.IsNumeric() ? column.numbers[row] : column.codes[row];
  };
  Binning binning;
  std::map<double, size_t> bins;
  for (const size_t code : codes) {
    bins[key(real, values.first_rows[code])] = binning.labels.size();
    binning.labels.push_back(real.Text(values.first_rows[code]));
  }
  binning.labels.emplace_back("(other)");
  binning.bin_of = [=](const Column& column, size_t row) {
    const auto found = bins.find(key(column, row));
    return found == bins.end() ? bins.size() : found->second;
  };
  return binning;
}

// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double RoundStep(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double multiple : {1.0, 2.0, 5.0}) {
    if (multiple * power >= least) return multiple * power;
  }
  return 10 * power;
}

// Equal ranges with round edges, over all but the tails.
Binning ByRange(const Column& real, const std::vector<double>& sorted) {
  const size_t tail = std::max(kFewestCustomers - 1, sorted.size() / 50);
  const double low = sorted[tail];
  const double high = sorted[sorted.size() - 1 - tail];
  const bool date = real.spec.type == ColumnType::kDate;
  const double unit = date ? kSecondsPerDay : std::pow(10.0, -std::min(real.spec.decimals, 15));
  const double step = unit * RoundStep(std::max(1.0, (high / kMostBars - low / kMostBars) / unit));
  std::vector<double> edges;
  for (size_t i = 1; i == 1 || (i <= kMostBars && edges.back() + step <= high); ++i) {
    edges.push_back(
        RoundToWrittenForm(real.spec, (std::floor(low / step) + static_cast<double>(i)) * step));
  }
  const auto text = [&](double edge) { return date ? FormatIsoDate(edge) : FormatNumber(edge); };
  Binning binning;
  binning.labels.push_back((date ? "before " : "under ") + text(edges.front()));
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    const bool single = !date && step == unit;
    binning.labels.push_back(single ? text(edges[i])
                             : date ? "from " + text(edges[i])
                                    : fmt::format("{} to <{}", text(edges[i]), text(edges[i + 1])));
  }
  binning.labels.push_back(text(edges.back()) + (date ? " or later" : " or more"));
  binning.bin_of = [edges](const Column& column, size_t row) -> size_t {
    return std::ranges::upper_bound(edges, column.numbers[row]) - edges.begin();
  };
  return binning;
}

// `leading` has one row of each real customer.
Distribution Compare(const Column& real, const Column& synthetic, Owners owners, Part leading) {
  const DistinctValues values = FindDistinct(real);
  const std::vector<double> sorted = SortedNumbers(real, leading.Rows());
  const Binning binning = values.size() > kMostBars && sorted.size() >= 2 * kFewestCustomers
                              ? ByRange(real, sorted)
                              : ByLevel(real, values, owners);
  Distribution distribution{.column = real.spec.name};
  for (const std::string& label : binning.labels) distribution.bins.push_back({label});
  distribution.bins.push_back({"(blank)"});
  const auto tally = [&](const Column& column, double Distribution::Bin::*share) {
    for (size_t row = 0; row < column.size(); ++row) {
      const size_t bin =
          column.IsMissing(row) ? binning.labels.size() : binning.bin_of(column, row);
      distribution.bins[bin].*share += 1 / static_cast<double>(column.size());
    }
  };
  tally(real, &Distribution::Bin::real);
  tally(synthetic, &Distribution::Bin::synthetic);
  std::erase_if(distribution.bins,
                [](const Distribution::Bin& bin) { return bin.real + bin.synthetic == 0; });
  return distribution;
}

}  // namespace

Table ExamplesOf(const Compared& compared) {
  constexpr size_t kExamples = 5;
  const RowList rows = compared.synthetic.AtMost(kExamples).Rows();
  Table examples = Take(compared.table, rows);
  for (size_t c = 0; c < examples.columns.size(); ++c) {
    const std::vector<HolderCount> holders = compared.TrainingHolders(c);
    Column& column = examples.columns[c] = ToText(std::move(examples.columns[c]));
    for (size_t i = 0; i < rows.size(); ++i) {
      const int32_t code = compared.values[c].codes[rows[i]];
      if (code != kMissingCode && holders[code].count() > 0 && !holders[code].IsCommon())
        column.texts[i] = "(hidden)";
    }
  }
  return examples;
}

std::vector<Distribution> CompareDistributions(const Compared& compared) {
  const RowList real = compared.train.Rows();
  const RowList synthetic = compared.synthetic.Rows();
  std::vector<Distribution> distributions;
  for (const Column& column : compared.table.columns)
    distributions.push_back(Compare(Take(column, real), Take(column, synthetic), compared.owners,
                                    compared.train.OneRowEach()));
  return distributions;
}

}  // namespace churnlab
