#include <set>

#include "base/fail.h"
#include "churnlab/network.h"
#include "jobs/shared_options.h"
#include "models/bayes/learning/learner.h"

namespace churnlab {

IndependenceTest TestIndependence(const Table& table, const std::string& first,
                                  const std::string& second, const std::vector<std::string>& given,
                                  const NetworkOptions& options) {
  const NetworkSettings settings = ResolveSettings(options, /*has_target=*/true);
  std::vector<std::string> names = {first, second};
  names.insert(names.end(), given.begin(), given.end());
  const RowList rows = AllRows(table.rows());
  std::set<const Column*> seen;
  std::vector<Variable> variables;
  std::vector<std::vector<State>> states;
  for (const std::string& name : names) {
    const Column& read = table.Get(name);
    if (!seen.insert(&read).second) Fail("Column {} is named twice. Name it once.", Quote(name));
    const Column column = read.spec.type == ColumnType::kText ? ToCategory(read) : read;
    variables.push_back(FitVariable(column, rows, settings.binning));
    states.push_back(EncodeStates(variables.back(), column, rows));
  }
  const Observations data(variables, states);
  const NodeList nodes = AllRows(names.size());
  const Association found =
      Associate(Strata(data, 0, std::span(nodes).subspan(2)), 1, settings.search.statistic);
  return {options.test, static_cast<size_t>(found.rows), found.statistic,
          static_cast<size_t>(found.degrees_of_freedom), found.PValue()};
}

JobRunner NetworkTestJob(OptionList options) {
  auto& network = options.New<NetworkOptions>();
  auto& first = options.New<std::string>();
  auto& second = options.New<std::string>();
  auto& given = options.New<std::vector<std::string>>();
  const TableInput& table = AddTable(options);
  options.Text("first", "TEXT", "A column", first).Positional();
  options.Text("second", "TEXT", "Another", second).Positional();
  AddTesting(options, network).Texts("given", "COL", "A column to hold fixed", given);
  return [&](Workspace& workspace) -> JobResult {
    return {TestIndependence(table.Read(workspace), first, second, given, network)};
  };
}

}  // namespace churnlab
