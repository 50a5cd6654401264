// LifetimeModel's members that read customers.

#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/spool.h"
#include "models/predict/lifetime/forecaster.h"
#include "models/predict/outcomes.h"

namespace churnlab {
namespace {

const SubscriptionModel& SubscriptionsOf(const LifetimeModel& model) {
  if (model.IsOfShop()) Fail("This lifetime model was fitted on a log, and so needs one to score.");
  return std::get<SubscriptionModel>(LifetimeModel::Parts::Of(model).kind);
}

// All of a source's rows, with their tenures. A later row may hold a later date, or the start of a
// customer's history, so the batches wait in a temporary file.
class TimedRows {
 public:
  // `also` names further columns to read, which follow the model's in each batch.
  TimedRows(const SubscriptionModel& model, TableSource& source, const Schema& also,
            const std::string& as_of, Context& context, const std::function<void(double)>& progress)
      : readings(model.clock), model_(model) {
    Schema schema = model.schema;
    schema.columns.insert(schema.columns.end(), also.columns.begin(), also.columns.end());
    schema.missing.insert(schema.missing.end(), also.missing.begin(), also.missing.end());
    source.ForEachBatch(schema, [&](const Table& batch) {
      progress(source.FractionRead());
      const Table own = Split(batch).first;
      RequireClock(own);
      readings.Add(own,
                   ReadOutcomes(own, model.schema, model.level_labels, model.exit_dates).labels);
      batches.Add(batch);
    });
    const std::optional<double> given = ParseAsOf(as_of);
    const Day today = given ? DayAt(*given) : std::max(model.clock.today, readings.Today());
    readings.Settle(today);
    if (!given && !model.clock.end.empty() && today != kAlways)
      context.Note(
          Message("Tenures are counted up to {}. [[as-of]] overrules this.", FormatDay(today)));
    if (model.clock.tenure.empty() && model.clock.start.empty() &&
        std::ranges::none_of(readings.tenures, [](double tenure) { return tenure > 1; })) {
      Fail(
          "{} has one period, and the model counts each customer's tenure from their first. Give "
          "it "
          "all the periods.",
          source.name());
    }
    for (double& tenure : readings.tenures) tenure = tenure < 0 ? NAN : tenure;
  }

  // The model's columns, and the others.
  [[nodiscard]] std::pair<Table, Table> Split(Table batch) const {
    size_t own = 0;
    for (const ColumnSpec& spec : model_.schema.columns)
      own += own < batch.columns.size() && batch.columns[own].spec.name == spec.name ? 1 : 0;
    Table rest{batch.name,
               {batch.columns.begin() + static_cast<ptrdiff_t>(own), batch.columns.end()}};
    batch.columns.resize(own);
    return {std::move(batch), std::move(rest)};
  }

  ClockReadings readings;
  Spool batches;

 private:
  void RequireClock(const Table& batch) const {
    const Clock& clock = model_.clock;
    for (const std::string& name : {clock.tenure.empty() ? clock.start : clock.tenure, clock.period,
                                    clock.period.empty() ? "" : clock.id}) {
      if (!name.empty() && FindColumn(batch, name) == nullptr)
        Fail("{} lacks {}, which the model needs for each customer's tenure.", batch.name,
             Quote(name));
    }
  }

  const SubscriptionModel& model_;
};

class ValuedSource final : public TableSource {
 public:
  ValuedSource(LifetimeModel model, TableSource& source, ForecastOptions options, Context& context)
      : model_(std::move(model)),
        source_(source),
        options_(std::move(options)),
        context_(context) {}

  [[nodiscard]] std::string name() const override { return source_.name(); }
  [[nodiscard]] double FractionRead() const override { return done_; }
  [[nodiscard]] bool IsPiece() const override { return source_.IsPiece(); }

  void ForEachBatch(const Schema& schema,
                    const std::function<void(const Table&)>& consume) override {
    Schema wanted = schema;
    std::erase_if(wanted.columns,
                  [](const ColumnSpec& spec) { return spec.name == LifetimeModel::kValueColumn; });
    TimedRows timed(SubscriptionsOf(model_), source_, wanted, options_.as_of, context_,
                    [&](double /*fraction*/) { context_.ThrowIfCancelled(); });
    Forecaster forecaster(LifetimeModel::Parts::Of(model_), options_);
    const std::vector<double>& tenures = timed.readings.tenures;
    auto next = tenures.begin();
    timed.batches.Replay([&](const Table& batch) {
      auto [own, rest] = timed.Split(batch);
      const auto end = next + static_cast<ptrdiff_t>(batch.rows());
      const Table lifetimes = forecaster.Add(own, AllRows(batch.rows()), {next, end},
                                             Labels(batch.rows()), 0, context_);
      Column& values = rest.columns.emplace_back(lifetimes.Get(Forecaster::kValue));
      values.spec.name = LifetimeModel::kValueColumn;
      values.spec.role = Role::kDropped;
      next = end;
      done_ = static_cast<double>(next - tenures.begin()) / static_cast<double>(tenures.size());
      consume(rest);
    });
  }

 private:
  LifetimeModel model_;
  TableSource& source_;
  ForecastOptions options_;
  Context& context_;
  double done_ = 0;
};

}  // namespace

Forecast LifetimeModel::Score(TableSource& customers, const ForecastOptions& options,
                              TableSink& lifetimes, Context& context) const {
  const SubscriptionModel& model = SubscriptionsOf(*this);
  Forecaster forecaster(*parts_, options);
  const Stage stage(context, "score", "Scoring");
  TimedRows timed(model, customers, {}, options.as_of, context,
                  [&](double fraction) { stage.Advance(fraction / 2); });
  const RowList current = timed.readings.TakeCurrentRows(context);
  auto next = current.begin();
  size_t first = 0;
  timed.batches.Replay([&](const Table& batch) {
    stage.Advance(
        (1 + static_cast<double>(first) / static_cast<double>(timed.readings.ended.size())) / 2);
    const auto end = std::lower_bound(next, current.end(), first + batch.rows());
    const RowList some(std::exchange(next, end), end);
    RowList rows = some;
    for (size_t& row : rows) row -= first;
    lifetimes.Write(forecaster.Add(batch, rows, Take(timed.readings.tenures, some),
                                   Take(timed.readings.ended, some), first, context));
    first += batch.rows();
  });
  return forecaster.Finish(customers.name(), context);
}

std::unique_ptr<TableSource> LifetimeModel::WithValues(TableSource& customers,
                                                       const ForecastOptions& options,
                                                       Context& context) const {
  if (SubscriptionsOf(*this).value.empty())
    Fail("This lifetime model has no values. Fit it again, with [[value]] what customers pay.");
  return std::make_unique<ValuedSource>(*this, customers, options, context);
}

}  // namespace churnlab
