#include "models/synth/histories/history_generator.h"

#include <algorithm>
#include <cmath>

#include "data/table/cell_format.h"
#include "models/synth/rules/declared.h"

namespace churnlab {
namespace {

constexpr size_t kLongestHistory = 100'000;

// Gathers the rows of a table to learn from.
struct LearntRows {
  explicit LearntRows(const Schema& schema) {
    for (const ColumnSpec& spec : schema.columns) dataset.table.columns.push_back({spec});
  }
  void Add(std::span<const double> cells, size_t owner) {
    for (size_t c = 0; c < cells.size(); ++c) AppendValue(cells[c], dataset.table.columns[c]);
    const bool known = !rows.empty() && dataset.customers.owners.back() == owner;
    dataset.customers.groups.push_back(known ? dataset.customers.groups.back() : rows.size());
    dataset.customers.owners.push_back(owner);
    rows.push_back(rows.size());
  }

  Dataset dataset{};
  RowList rows{};
};

// A user's rule goes to the customers' table if that has all its columns, and else to the steps'.
GeneratorOptions OptionsFor(GeneratorOptions options, const StepLayout& layout,
                            bool for_customers) {
  const auto is_constant = [&](size_t column) {
    return column == layout.time() || std::ranges::count(layout.constants(), column) > 0;
  };
  std::erase_if(options.rules, [&](const std::string& text) {
    const DeclaredRule rule = DeclaredRule::Parse(text, layout.specs());
    return (is_constant(rule.result) && std::ranges::all_of(rule.operands, is_constant)) !=
           for_customers;
  });
  std::erase_if(options.no_rules, [&](const std::string& text) {
    return for_customers && !std::ranges::all_of(ColumnsNamedIn(text, layout.specs()), is_constant);
  });
  return options;
}

// Places among the constants of the dates, such as that of leaving, after which next to no customer
// has a row, or after which the user allows none. `values` is by column.
std::vector<int> FindDeadlines(const StepLayout& layout,
                               const std::vector<std::vector<double>>& values,
                               const Histories& histories, const GeneratorOptions& options) {
  std::vector<int> deadlines;
  for (size_t i = 0; i < layout.constants().size(); ++i) {
    const size_t column = layout.constants()[i];
    const auto declares = [&](const std::string& text) {
      const DeclaredRule rule = DeclaredRule::Parse(text, layout.specs());
      return rule.kind <= DeclaredRule::Kind::kBelow && rule.result == column &&
             rule.operands[0] == layout.time();
    };
    size_t dated = 0;
    size_t later = 0;
    for (const RowList& history : histories.customers) {
      dated += std::isnan(values[column][history.front()]) ? 0 : 1;
      later += values[layout.time()][history.back()] > values[column][history.front()] ? 1 : 0;
    }
    const bool dates = layout.specs()[column].type == ColumnType::kDate &&
                       layout.specs()[layout.time()].type == ColumnType::kDate;
    if ((dates && 50 * later < dated) || std::ranges::any_of(options.rules, declares))
      deadlines.push_back(static_cast<int>(i));
  }
  return deadlines;
}

}  // namespace

HistoryGenerator HistoryGenerator::Fit(const Dataset& dataset, const Histories& histories,
                                       const GeneratorOptions& options, Context& context) {
  const Table& table = dataset.table;
  std::vector<bool> constant;
  std::vector<std::vector<double>> values;
  for (const Column& column : table.columns) {
    constant.push_back(histories.IsConstant(column));
    values.push_back(ValuesOf(column, AllRows(table.rows())));
  }
  HistoryGenerator generator({SchemaOf(table).columns, histories.time, constant},
                             {table.columns[histories.time], histories, dataset.customers.owners});
  const StepLayout& layout = generator.layout_;
  const auto cells_of = [&](const RowList& columns, size_t row) {
    std::vector<double> cells;
    for (const size_t column : columns) cells.push_back(values[column][row]);
    return cells;
  };
  const std::vector<double>& times = values[histories.time];
  LearntRows customers(layout.CustomerSchema());
  LearntRows steps(layout.StepSchema());
  RowList lengths;
  for (const RowList& history : histories.customers) {
    const size_t owner = dataset.customers.owners[history.front()];
    CustomerPast past =
        layout.Start(cells_of(layout.constants(), history.front()), times[history.front()]);
    std::vector<double> who = past.constants;
    who.push_back(past.time);
    customers.Add(who, owner);
    for (size_t i = 0; i < history.size(); ++i) {
      const double next = i + 1 < history.size() ? times[history[i + 1]] : kBlank;
      const double gap = std::isnan(next) ? kBlank : generator.timeline_.Gap(past.time, next);
      const std::vector<double> now = cells_of(layout.changing(), history[i]);
      std::vector<double> step = layout.Given(past);
      step.insert(step.end(), now.begin(), now.end());
      step.push_back(gap);
      steps.Add(step, owner);
      StepLayout::Advance(now, gap, next, past);
    }
    lengths.push_back(history.size());
  }
  generator.deadlines_ = FindDeadlines(layout, values, histories, options);
  std::ranges::sort(lengths, std::greater());
  generator.longest_ = std::min(lengths.at(kFewestCustomers - 1), kLongestHistory);
  generator.customers_ =
      FitGenerator({customers.dataset, customers.rows, OptionsFor(options, layout, true), context});
  generator.steps_ = DiffusionModel::Fit(
      diffusion::Recipe::kDiffusion,
      {steps.dataset, steps.rows, OptionsFor(options, layout, false), context, layout.given()});
  return generator;
}

HistoryGenerator HistoryGenerator::Load(const ModelReader& in, const Schema& schema) {
  const std::vector<ColumnSpec> specs = GeneratedSpecs(schema);
  const StepLayout layout = StepLayout::Load(in, specs);
  HistoryGenerator generator(layout, Timeline(in.Child("timeline"), specs[layout.time()]));
  generator.longest_ = std::max<size_t>(in.GetIndex("longest", kLongestHistory + 1), 1);
  generator.deadlines_ = in.Get<std::vector<int>>("deadlines");
  for (const int place : generator.deadlines_)
    in.Require(static_cast<size_t>(place) < layout.constants().size(), "deadlines");
  generator.customers_ = LoadGenerator("diffusion", in.Child("customers"), layout.CustomerSchema());
  generator.steps_ = DiffusionModel::Load(diffusion::Recipe::kDiffusion, in.Child("steps"),
                                          layout.StepSchema(), layout.given());
  return generator;
}

void HistoryGenerator::Save(ModelWriter out) const {
  layout_.Save(out);
  timeline_.Save(out.Child("timeline"));
  out.Put("deadlines", deadlines_);
  out.Put("longest", static_cast<int>(longest_));
  customers_->Save(out.Child("customers"));
  steps_->Save(out.Child("steps"));
}

GeneratorSummary HistoryGenerator::summary() const {
  GeneratorSummary summary = customers_->summary();
  const GeneratorSummary steps = steps_->summary();
  summary.steps = steps.steps;
  summary.parameters += steps.parameters;
  summary.relations.insert(summary.relations.end(), steps.relations.begin(), steps.relations.end());
  return summary;
}

size_t HistoryGenerator::block() const {
  // Few customers go on for long, and a step costs as much for one of them as for a hundred.
  constexpr size_t kMostCells = size_t{1} << 24;
  return 128 * std::clamp<size_t>(kMostCells / 128 / longest_ / layout_.specs().size(), 1, 64);
}

HistoryGenerator::Customers HistoryGenerator::Sample(RowRange customers,
                                                     const SampleOptions& options,
                                                     const Context& context) const {
  const Table who = customers_->Sample(customers, options, context);
  std::vector<CustomerPast> pasts;
  std::vector<double> firsts;
  for (size_t i = 0; i < who.rows(); ++i) {
    std::vector<double> cells;
    for (const Column& column : who.columns) cells.push_back(ValuesOf(column, {&i, 1}).front());
    firsts.push_back(timeline_.Start(cells.back()));
    cells.pop_back();
    pasts.push_back(layout_.Start(std::move(cells), firsts.back()));
  }

  // By customer, each row's time and then its changing cells.
  std::vector<std::vector<double>> rows(pasts.size());
  const size_t given = layout_.given();
  const size_t changing = layout_.changing().size();
  const DiffusionModel::Sampler sampler(*steps_, options, context.threads(), context);
  RowList active = AllRows(pasts.size());
  for (uint64_t step = 0; step < longest_ && !active.empty(); ++step) {
    std::vector<RowWish> wishes;
    for (const size_t i : active)
      wishes.push_back(steps_->codec().WishGiven(layout_.Given(pasts[i])));
    const std::vector<RowCodec::Decoded> drawn =
        DrawEach(sampler, wishes, customers.first,
                 Scramble(Scramble(context.seed() ^ customers_->salt()) + step));
    RowList going_on;
    for (size_t k = 0; k < active.size(); ++k) {
      const size_t i = active[k];
      const auto cells = std::span(drawn[k].values).subspan(given, changing);
      rows[i].push_back(pasts[i].time);
      rows[i].insert(rows[i].end(), cells.begin(), cells.end());
      const double gap = drawn[k].values.back();
      const double next = gap >= 0 ? timeline_.After(firsts[i], pasts[i].elapsed + gap) : kBlank;
      const auto is_passed = [&](int place) { return next > pasts[i].constants[place]; };
      if (std::isnan(next) || std::ranges::any_of(deadlines_, is_passed)) continue;
      StepLayout::Advance(cells, gap, next, pasts[i]);
      going_on.push_back(i);
    }
    active = std::move(going_on);
  }

  Customers drawn;
  std::vector<Column>& columns = drawn.table.columns;
  for (const ColumnSpec& spec : layout_.specs()) columns.push_back({spec});
  Column& times = columns[layout_.time()];
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t at = 0; at < rows[i].size(); at += 1 + changing) {
      drawn.owners.push_back(i);
      AppendValue(times.IsNumeric() ? RoundToWrittenForm(times.spec, rows[i][at]) : rows[i][at],
                  times);
      for (size_t c = 0; c < changing; ++c)
        AppendValue(rows[i][at + 1 + c], columns[layout_.changing()[c]]);
      for (size_t c = 0; c < pasts[i].constants.size(); ++c)
        AppendValue(pasts[i].constants[c], columns[layout_.constants()[c]]);
    }
  }
  return drawn;
}

}  // namespace churnlab
