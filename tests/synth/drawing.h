#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "data/table/cell_format.h"
#include "data/table/collector.h"
#include "data/table/columns.h"
#include "data/table/months.h"
#include "support/support.h"

namespace churnlab {

class DrawingTest : public TableTest {
 protected:
  // A short fit learns little, so what holds is the rules' doing.
  Synthesizer Fit(const std::string& csv, int steps = 200, const RoleOptions& roles = {},
                  GeneratorOptions options = {}) {
    options.steps = steps;
    options.batch = 128;
    options.layers = {48, 48};
    return FitSynthesizer(ReadText(csv), roles, options, context_);
  }

  // By way of a saved model.
  Table Draw(const Synthesizer& fitted, const SampleOptions& options = {.rows = 1500}) {
    TableCollector collector;
    Synthesizer::Deserialize(fitted.Serialize()).Sample(options, collector, context_);
    return collector.table;
  }

  static size_t Count(const Table& table, const std::function<bool(size_t)>& holds) {
    const RowList rows = AllRows(table.rows());
    return std::count_if(rows.begin(), rows.end(), holds);
  }

  static double ShareWhere(const Table& table, const std::function<bool(size_t)>& holds) {
    return static_cast<double>(Count(table, holds)) / static_cast<double>(table.rows());
  }

  // So many days after 1 January 2020, which was a Wednesday.
  static double DayNumber(int days) { return (18'262 + days) * kSecondsPerDay; }
};

}  // namespace churnlab
