#include "models/predict/dated_batches.h"

#include "base/remedy.h"
#include "data/dataset/as_of.h"
#include "data/table/cell_format.h"
#include "data/table/spool.h"

namespace churnlab {

bool ShiftToTraining(const ChurnModel::Parts& model, double today, Table& batch) {
  const Column* periods = model.is_panel ? FindColumn(batch, model.time) : nullptr;
  bool by_period = false;
  std::vector<double> shifts;
  for (size_t row = 0; row < batch.rows(); ++row) {
    const std::optional<double> start =
        periods != nullptr ? StartOfPeriod(*periods, row) : std::nullopt;
    by_period = by_period || start;
    shifts.push_back(model.dating.value().as_of - start.value_or(today));
  }
  ShiftDates(batch, shifts);
  return by_period;
}

std::optional<double> ForEachDatedBatch(const ChurnModel::Parts& model, TableSource& source,
                                        const Schema& schema, const std::string& as_of,
                                        Context& context,
                                        const std::function<void(const Table&)>& consume) {
  std::optional<double> today = ParseAsOf(as_of);
  if (!model.dating) {
    source.ForEachBatch(schema, consume);
    return std::nullopt;
  }
  const Dating& dating = *model.dating;
  bool by_period = false;
  const auto pass_on = [&](Table batch) {
    by_period = ShiftToTraining(model, today.value_or(dating.as_of), batch) || by_period;
    consume(batch);
  };
  if (today) {
    source.ForEachBatch(schema, pass_on);
    return by_period ? std::nullopt : today;
  }

  Spool batches;
  LatestDay latest;
  source.ForEachBatch(schema, [&](const Table& batch) {
    for (const std::string& name : dating.past_columns) {
      if (const Column* dates = FindColumn(batch, name, ColumnType::kDate)) latest.Add(*dates);
    }
    batches.Add(batch);
  });
  // A few customers from the training table's own time need not have its latest date among them.
  today = std::max(dating.as_of, latest.Get().value_or(dating.as_of - dating.lag) + dating.lag);
  batches.Replay(pass_on);
  if (by_period) return std::nullopt;
  context.Note(Message("Dates count as the time before {}. [[as-of]] overrules this.",
                       FormatIsoDate(*today)));
  return today;
}

}  // namespace churnlab
