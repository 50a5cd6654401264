#include "models/synth/synthesizer.h"

#include <algorithm>
#include <chrono>

#include "base/fail.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "base/stage.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/schema_store.h"
#include "models/synth/engines.h"
#include "models/synth/histories/history_generator.h"
#include "models/synth/level_codec.h"
#include "models/synth/private_generator.h"
#include "models/synth/stand_in.h"
#include "models/synth/times_of_day.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "generator";
static_assert(kMostLabels <= LevelCodec::kMostSlots);

bool NeedsStandIn(const ColumnSpec& spec) {
  return spec.role == Role::kId || spec.role == Role::kPersonal;
}

// The columns that a generator learns, with no rare level's name left in them.
Table LearntColumns(const Dataset& dataset, const RowList& rows, bool trains, Context& context) {
  Table table{.name = dataset.table.name};
  for (const Column& source : dataset.table.columns) {
    if (std::optional<Column> times = AsTimesOfDay(source))
      table.columns.push_back(std::move(*times));
    if (!IsGenerated(source.spec)) continue;
    Column& column = table.columns.emplace_back(source);
    column.spec.usual.reset();
    if (column.spec.type != ColumnType::kCategory) continue;
    const size_t rare = RenameRareLevels(column, rows, dataset.customers.owners, context.seed());
    if (rare > 0) {
      context.Note(fmt::format(
          "Column {} has {} that fewer than {} customers have, which the copy will not name.",
          Quote(column.spec.name), Counted(rare, "level"), kFewestCustomers));
    }
    if (const size_t common = column.spec.levels.size() - rare;
        trains && common > LevelCodec::kMostSlots) {
      context.Warn(fmt::format(
          "Column {} has {} levels. The generator learns the {} commonest, and pools the rest to "
          "draw them by frequency.",
          Quote(column.spec.name), Grouped(common + rare), LevelCodec::kMostSlots - 1));
    }
  }
  return table;
}

// The target's code, if one is asked for. Every generator can be told it.
std::optional<int32_t> LabelIn(std::span<const RowCondition> conditions, const Schema& schema) {
  const std::vector<ColumnSpec> specs = GeneratedSpecs(schema);
  for (const RowCondition& condition : conditions) {
    const ColumnSpec& spec = specs[condition.column];
    if (spec.role == Role::kTarget && spec.type == ColumnType::kCategory &&
        !std::isnan(condition.low))
      return static_cast<int32_t>(condition.low);
  }
  return std::nullopt;
}

std::optional<Histories> FindHistories(const Dataset& dataset, const Table& learnt,
                                       const RowList& rows, Context& context) {
  // Without an identifier, a copy could not say whose rows are whose.
  if (!dataset.customers.id) return std::nullopt;
  GroupBuilder owners(dataset.table.rows());
  owners.JoinEqual(FindDistinct(dataset.table.columns[*dataset.customers.id]));
  std::optional<Histories> histories = Histories::Find(learnt, rows, owners.Build());
  if (histories) {
    context.Note(
        Message("Each customer's rows are learnt as a history, in the order of {}. [[time]] "
                "overrules this.",
                Quote(learnt.columns[histories->time].spec.name)));
  } else if (dataset.as_of.periods &&
             !IsInTimeOrder(dataset.table.columns[*dataset.as_of.periods])) {
    context.Warn(
        fmt::format("No histories are learnt, because nothing shows the order of the periods in "
                    "{}. Write them as dates or numbers.",
                    Quote(dataset.NameOf(dataset.as_of.periods))));
  }
  return histories;
}

// For --where, with a generator that cannot aim: only the rows that happen to match are kept.
void RefuseIfHopeless(size_t drawn, size_t kept, size_t wanted,
                      std::chrono::duration<double> spent) {
  constexpr double kPatience = 20;
  constexpr double kLongestWait = 600;
  // Three more than were seen is about the most that luck may have hidden.
  const auto hoped = static_cast<double>(kept + 3);
  if (kept == wanted || 100 * hoped > static_cast<double>(drawn)) return;
  if (spent.count() * static_cast<double>(wanted - kept) / hoped <
      (kept == 0 && spent.count() > kPatience ? 0 : kLongestWait))
    return;
  Fail(
      "Only {} of {} synthetic rows met [[where]], too few to find {} in good time. Ask for fewer "
      "rows or a commoner value. One that fewer than five customers have is seldom or never drawn, "
      "and smote loses rare levels.",
      Grouped(kept), Grouped(drawn), Grouped(wanted));
}

}  // namespace

struct Synthesizer::Parts {
  static Synthesizer Wrap(std::shared_ptr<const Parts> parts) {
    return Synthesizer(std::move(parts));
  }

  static const Parts& Of(const Synthesizer& synthesizer) { return *synthesizer.parts_; }

  // The columns that are written.
  Schema schema;
  // Of separate rows. Null only where histories alone were wanted.
  std::unique_ptr<Generator> generator;
  std::optional<HistoryGenerator> histories;
  // For the columns that need one, in order; and whether a history has one value of each.
  std::vector<StandIn> stand_ins;
  std::vector<int> per_customer;
  // False if it was saved in format 1.
  bool hides_rare_values = true;

  // Adds the columns that are not learnt, for the rows of the output with those numbers. For
  // histories, `owners` gives each row's place among the `customers`.
  [[nodiscard]] Table Complete(Table generated, RowRange rows, uint64_t seed,
                               RowRange customers = {}, const RowList& owners = {}) const {
    auto next_generated = generated.columns.begin();
    size_t made = 0;
    Table table{.name = "synthetic"};
    for (const ColumnSpec& spec : schema.columns) {
      if (IsGenerated(spec)) {
        table.columns.push_back(WithTimesAsText(std::move(*next_generated++)));
      } else if (NeedsStandIn(spec)) {
        table.columns.push_back(!owners.empty() && per_customer[made] != 0
                                    ? Take(stand_ins[made].Make(spec, customers, seed), owners)
                                    : stand_ins[made].Make(spec, rows, seed));
        ++made;
      } else {
        table.columns.push_back({.spec = spec, .texts = std::vector<std::string>(rows.count)});
      }
    }
    return table;
  }

  void SampleRows(const SampleOptions& options, TableSink& sink, Context& context) const;
  size_t SampleHistories(const SampleOptions& options, TableSink& sink, Context& context) const;
};

void WarnIfItHoldsRows(const GeneratorSummary& generator, Context& context) {
  if (!generator.holds_rows) return;
  context.Warn(
      fmt::format("A {} model stores the real rows, and its rows lie close to them. Share neither.",
                  generator.generator));
}

Synthesizer FitDatasetSynthesizer(const Dataset& dataset, const RowList& rows,
                                  const GeneratorOptions& options, SynthesizerUse use,
                                  Context& context) {
  if (const size_t customers = CountCustomers(Take(dataset.customers.owners, rows));
      customers < kFewestCustomers) {
    Fail("{} has {}, and a synthetic copy needs at least {}. Check [[id]].", dataset.table.name,
         Counted(customers, "separate customer"), kFewestCustomers);
  }
  const RowList weighted = dataset.Weighted(rows);
  const Dataset learnt{
      LearntColumns(dataset, weighted, PlannedSteps(options, rows.size()) > 0, context),
      dataset.customers};
  if (learnt.table.columns.empty()) {
    Fail("{} has no column left to generate. `inspect` shows why; [[keep]] restores one.",
         dataset.table.name);
  }
  const std::optional<Histories> histories =
      options.generator == "diffusion" ? FindHistories(dataset, learnt.table, rows, context)
                                       : std::nullopt;
  auto parts = std::make_shared<Synthesizer::Parts>();
  auto next_learnt = learnt.table.columns.begin();
  for (const Column& column : dataset.table.columns) {
    if (column.spec.role == Role::kLeak || column.spec.role == Role::kDropped) continue;
    const bool is_learnt =
        next_learnt != learnt.table.columns.end() && next_learnt->spec.name == column.spec.name;
    parts->schema.columns.push_back(is_learnt ? next_learnt++->spec : column.spec);
    if (!NeedsStandIn(column.spec)) continue;
    parts->stand_ins.emplace_back(column, dataset.customers.owners);
    parts->per_customer.push_back(
        histories && (column.spec.role == Role::kPersonal || histories->IsConstant(column)) ? 1
                                                                                            : 0);
  }
  if (!histories || use == SynthesizerUse::kAny)
    parts->generator = FitGenerator({learnt, weighted, options, context});
  if (histories) parts->histories = HistoryGenerator::Fit(learnt, *histories, options, context);
  return Synthesizer::Parts::Wrap(parts);
}

const Generator* RowGeneratorOf(const Synthesizer& synthesizer) {
  return Synthesizer::Parts::Of(synthesizer).generator.get();
}

Synthesizer WrapPrivateModel(Schema schema, PrivateModel model) {
  auto parts = std::make_shared<Synthesizer::Parts>();
  for (ColumnSpec& spec : schema.columns) {
    if (NeedsStandIn(spec)) parts->stand_ins.emplace_back();
    for (const BinnedColumn& column : model.columns) {
      if (column.spec.name == spec.name) spec = column.spec;
    }
  }
  parts->schema = std::move(schema);
  parts->generator = MakePrivateGenerator(std::move(model));
  return Synthesizer::Parts::Wrap(parts);
}

GeneratorSummary Synthesizer::summary() const {
  GeneratorSummary summary =
      parts_->generator ? parts_->generator->summary() : parts_->histories.value().summary();
  summary.draws_histories = parts_->histories.has_value();
  return summary;
}

std::vector<std::string> Synthesizer::columns() const {
  std::vector<std::string> names;
  for (const ColumnSpec& spec : parts_->schema.columns) names.push_back(spec.name);
  return names;
}

void Synthesizer::Parts::SampleRows(const SampleOptions& options, TableSink& sink,
                                    Context& context) const {
  if (options.first_row > 0 && !options.where.empty())
    Fail("[[where]] discards rows, so a table drawn with it cannot start at a later row.");
  const std::vector<RowCondition> conditions = ReadConditions(options.where, schema);
  const Stage stage(context, "sample", "Drawing synthetic rows");
  const auto start = std::chrono::steady_clock::now();
  const size_t blocks = std::clamp<size_t>(
      kBatchCells / schema.columns.size() / kBlockRows / context.threads(), 1, 2);
  const size_t block = generator->block_rows();
  const size_t batch = std::max<size_t>(1, kBlockRows * blocks * context.threads() / block) * block;
  size_t written = 0;
  for (size_t drawn = 0; written < options.rows;) {
    stage.Advance(static_cast<double>(written) / static_cast<double>(options.rows));
    // Until a row is refused, there is no call to draw more than are wanted.
    const RowRange range{
        options.first_row + drawn,
        drawn == written ? std::min(batch, options.rows - written) : batch - drawn % block,
        LabelIn(conditions, schema), conditions};
    const Table generated = generator->Sample(range, options, context);
    RowList kept = RowsMeeting(conditions, generated);
    kept.resize(std::min(kept.size(), options.rows - written));
    if (!kept.empty())
      sink.Write(Complete(Take(generated, kept), {options.first_row + written, kept.size()},
                          context.seed()));
    drawn += range.count;
    written += kept.size();
    RefuseIfHopeless(drawn, written, options.rows, std::chrono::steady_clock::now() - start);
  }
}

size_t Synthesizer::Parts::SampleHistories(const SampleOptions& options, TableSink& sink,
                                           Context& context) const {
  if (!histories) {
    Fail(
        "[[customers]] needs a diffusion generator that was fitted on a panel or a log, with an "
        "identifier and a "
        "time. Pass [[rows]], or fit again with [[id]] and [[time]].");
  }
  if (!options.where.empty() || options.first_row > 0)
    Fail("[[where]] is for [[rows]], and not for [[customers]].");
  const Stage stage(context, "sample", "Drawing synthetic customers");
  size_t written = 0;
  for (size_t first = 0; first < options.customers; first += histories->block()) {
    stage.Advance(static_cast<double>(first) / static_cast<double>(options.customers));
    const RowRange customers{first, std::min(histories->block(), options.customers - first)};
    HistoryGenerator::Customers drawn = histories->Sample(customers, options, context);
    sink.Write(Complete(std::move(drawn.table), {written, drawn.owners.size()}, context.seed(),
                        customers, drawn.owners));
    written += drawn.owners.size();
  }
  return written;
}

size_t Synthesizer::Sample(const SampleOptions& options, TableSink& sink, Context& context) const {
  if (options.rows > 0 && options.customers > 0)
    Fail("Pass [[rows]] or [[customers]], and not both.");
  if (options.rows == 0 && options.customers == 0)
    Fail("Pass [[rows]], which must be at least 1{}.",
         parts_->histories ? ", or [[customers]]" : "");
  if (options.sampling_steps < 0 || options.sampling_steps > kMostSamplingSteps)
    Fail("[[sampling-steps]] must be from 1 to {}.", kMostSamplingSteps);
  ChooseDevice(options.device);
  WarnIfItHoldsRows(summary(), context);
  if (!parts_->hides_rare_values) {
    context.Warn(
        "This generator is of model format 1. Its file and its rows can hold one customer's exact "
        "values. Fit it again before you share either.");
  }
  if (options.customers > 0) return parts_->SampleHistories(options, sink, context);
  if (parts_->histories)
    context.Note(
        Message("Each of these rows is a separate customer. [[customers]] draws whole histories."));
  parts_->SampleRows(options, sink, context);
  return options.rows;
}

std::string Synthesizer::Serialize() const {
  return ModelWriter::Pack(kKind, [&](ModelWriter out) {
    SaveSchema(parts_->schema, out.Child("schema"));
    out.Child("options").Put("generator", summary().generator);
    out.Put("hides_rare_values", parts_->hides_rare_values);
    parts_->generator->Save(out.Child("generator"));
    for (const StandIn& stand_in : parts_->stand_ins) stand_in.Save(out.Append("stand_ins"));
    if (!parts_->histories) return;
    parts_->histories->Save(out.Child("histories"));
    out.Put("per_customer", parts_->per_customer);
  });
}

void Synthesizer::Save(const std::string& path) const { WriteFile(path, Serialize()); }

namespace {

Synthesizer ReadSynthesizer(const ModelReader& in) {
  auto parts = std::make_shared<Synthesizer::Parts>();
  parts->schema = LoadSchema(in.Child("schema"));
  parts->hides_rare_values = in.Has("hides_rare_values") && in.Get<bool>("hides_rare_values");
  parts->generator = LoadGenerator(in.Child("options").Get<std::string>("generator"),
                                   in.Child("generator"), parts->schema);
  for (const ModelReader& stand_in : in.List("stand_ins")) parts->stand_ins.emplace_back(stand_in);
  const std::vector<ColumnSpec>& columns = parts->schema.columns;
  in.Require(std::ssize(parts->stand_ins) == std::ranges::count_if(columns, NeedsStandIn),
             "stand_ins");
  if (in.Has("histories")) {
    parts->histories = HistoryGenerator::Load(in.Child("histories"), parts->schema);
    parts->per_customer = in.Get<std::vector<int>>("per_customer");
    in.Require(parts->per_customer.size() == parts->stand_ins.size(), "per_customer");
  }
  for (const ColumnSpec& spec : columns)
    in.Require(IsGenerated(spec) || spec.type == ColumnType::kText, "type");
  return Synthesizer::Parts::Wrap(parts);
}

}  // namespace

Synthesizer Synthesizer::Load(const std::string& path) {
  return ReadSynthesizer(ModelReader::Open(path, kKind));
}

Synthesizer Synthesizer::Deserialize(std::string bytes) {
  return ReadSynthesizer(ModelReader::Unpack(std::move(bytes), kKind));
}

}  // namespace churnlab
