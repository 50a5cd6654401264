#include <algorithm>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/text.h"
#include "models/synth/column_values.h"
#include "models/synth/gan/trainer.h"
#include "models/synth/generators.h"
#include "models/synth/level_codec.h"

namespace churnlab {
namespace {

constexpr int kUsualBatch = 500;
// Training keeps every layer's values for the whole batch.
constexpr int kLargestGanBatch = 8192;

// One of the two codecs.
struct GanColumn {
  ColumnSpec spec;
  std::optional<ModeCodec> modes{};
  std::optional<LevelCodec> levels{};

  [[nodiscard]] int slots() const { return modes ? modes->slots() : levels->slots(); }
};

struct CtabGan final : Generator {
  void Lay() {
    for (const GanColumn& column : columns) {
      if (column.spec.role == Role::kTarget) layout.label = layout.fields.size();
      layout.Add(column.modes.has_value(), column.slots());
    }
  }
  [[nodiscard]] bool Fits() const {
    return layout.width + layout.options <= GanLayout::kMostValues;
  }

  // Draws the network's rows, from `first` on, into `values`. Given a label's slot, it asks for it
  // and draws again the rows that lack it. The few that never obey are given it.
  void DrawRows(nn::BatchNetwork& network, uint64_t first, std::optional<size_t> slot,
                uint64_t seed, std::vector<float>& values) const {
    constexpr uint32_t kAttempts = 12;
    // Training's streams have steps from 0 upwards.
    const auto stream = [&](Purpose purpose, uint32_t attempt) {
      return RandomStream{seed, purpose, ~attempt};
    };
    const ConditionPicker picker(layout, counts);
    const size_t label = layout.label.value_or(0);
    RowList wanted = AllRows(values.size() / layout.width);
    for (uint32_t attempt = 0; attempt < kAttempts && !wanted.empty(); ++attempt) {
      for (const size_t i : wanted) {
        WriteSeedRow(layout,
                     slot ? Condition{label, *slot}
                          : picker.Pick(stream(Purpose::kGanConditions, attempt), first + i),
                     stream(Purpose::kGanNoise, attempt), first + i, network.Values(0, i));
      }
      network.Forward({});
      std::erase_if(wanted, [&](size_t i) {
        float* row = &values[i * layout.width];
        layout.Activate(network.Values(network.depth(), i), stream(Purpose::kGanGumbel, attempt),
                        first + i, row);
        return !slot || SlotIn(row, label) == static_cast<int32_t>(*slot);
      });
    }
    for (const size_t i : wanted)
      values[i * layout.width + layout.fields[label].first + slot.value_or(0)] = 2;
  }

  [[nodiscard]] int32_t SlotIn(const float* row, size_t field) const {
    const float* slots = row + layout.fields[field].first_slot();
    return static_cast<int32_t>(std::max_element(slots, slots + layout.fields[field].slots) -
                                slots);
  }

  [[nodiscard]] Table Draw(RowRange rows, uint64_t seed, const SampleOptions& /*options*/,
                           const Context& context) const override {
    // Batches start at multiples of this, so a row meets the same instructions in any request.
    constexpr size_t kBatchRows = 256;
    std::optional<size_t> label;
    if (rows.label && layout.label)
      label = DrawLabelSlots(&*columns[*layout.label].levels, {0, 1, rows.label}, 0).front();
    nn::BatchNetwork network(layout.GeneratorBlocks(channels), weights,
                             {.rows = kBatchRows, .threads = context.threads(), .trains = false});
    Table table;
    for (const GanColumn& column : columns) table.columns.push_back({column.spec});
    std::vector<float> values(kBatchRows * layout.width);
    for (uint64_t number = rows.first; number < rows.first + rows.count; ++number) {
      if (number == rows.first || number % kBatchRows == 0) {
        context.ThrowIfCancelled();
        DrawRows(network, number - number % kBatchRows, label, seed, values);
      }
      const float* row = &values[number % kBatchRows * layout.width];
      for (uint32_t c = 0; c < columns.size(); ++c) {
        const GanColumn& column = columns[c];
        const RandomStream pooled{seed, Purpose::kPooledLevels, c};
        const int32_t slot = SlotIn(row, c);
        AppendValue(column.modes
                        ? column.modes->Decode(column.spec, {slot, row[layout.fields[c].first]})
                        : column.levels->Decode(slot, pooled.Uniform(number)),
                    table.columns[c]);
      }
    }
    return table;
  }

  [[nodiscard]] GeneratorSummary Describe() const override {
    return {.steps = steps, .parameters = weights.size()};
  }

  void SaveFields(ModelWriter out) const override {
    for (const GanColumn& column : columns) {
      ModelWriter item = out.Append("columns");
      if (column.modes) column.modes->Save(item.Child("modes"));
      if (column.levels) column.levels->Save(item.Child("levels"));
    }
    out.Put("channels", channels);
    out.Put("steps", static_cast<int>(steps));
    out.PutArray("counts", counts);
    out.PutArray("weights", weights);
  }

  std::vector<GanColumn> columns;
  GanLayout layout;
  std::vector<int> channels;
  size_t steps = 0;
  // By option, its training rows.
  std::vector<double> counts;
  // The generator's.
  std::vector<float> weights;
};

GanRows EncodeRows(const GeneratorTask& task, std::vector<GanColumn>& columns) {
  const std::vector<const Column*> sources = GeneratedColumns(task.dataset.table);
  columns.resize(sources.size());
  GanRows rows(sources.size());
  const RowList owners = Take(task.dataset.customers.owners, task.rows);
  ParallelFor(task.context, sources.size(), [&](size_t c) {
    GanColumn& column = columns[c];
    column.spec = sources[c]->spec;
    const std::vector<double> values = LearnableValues(*sources[c], task.rows, owners);
    const RandomStream stream{task.context.seed(), Purpose::kMixtureModes,
                              static_cast<uint32_t>(c)};
    if (IsContinuous(*sources[c], values, owners)) {
      const BlurredNumbers blurred(column.spec, values, owners);
      const bool has_blanks = std::ranges::any_of(values, [](double v) { return std::isnan(v); });
      const ModeCodec& modes = column.modes.emplace(blurred, has_blanks);
      for (const double value : values)
        rows[c].push_back(modes.Encode(blurred.Blur(value), stream.Uniform(rows[c].size())));
    } else {
      for (const int32_t slot :
           column.levels.emplace(column.spec, values, owners).Encode(values, stream))
        rows[c].push_back({slot});
    }
  });
  return rows;
}

[[noreturn]] void FailTooWide(const CtabGan& gan, const std::string& table) {
  RowList order = AllRows(gan.columns.size());
  std::ranges::stable_sort(order, std::greater(), [&](size_t c) { return gan.columns[c].slots(); });
  std::vector<std::string> widest;
  for (const size_t c : order) widest.push_back(gan.columns[c].spec.name);
  Fail(
      "{} is too wide for ctabgan: a row and its condition take {} values, and the limit is {}. "
      "Use another generator, or [[drop]] some columns. The widest are {}.",
      table, Grouped(gan.layout.width + gan.layout.options), Grouped(GanLayout::kMostValues),
      QuoteList(widest, 5));
}

size_t BatchOf(const GeneratorOptions& options) {
  const int batch = options.batch > 0 ? options.batch : kUsualBatch;
  if (batch < 2 || batch > kLargestGanBatch)
    Fail("For ctabgan, [[batch]] must be from 2 to {}.", Grouped(kLargestGanBatch));
  return batch;
}

}  // namespace

int CtabGanSteps(const GeneratorOptions& options, size_t rows) {
  constexpr int kEpochs = 150;
  const size_t batches = std::clamp<size_t>(rows / BatchOf(options), 1, 1'000'000);
  return options.steps > 0 ? options.steps : kEpochs * static_cast<int>(batches);
}

std::unique_ptr<Generator> FitCtabGan(const GeneratorTask& task) {
  auto gan = std::make_unique<CtabGan>();
  const GanRows rows = EncodeRows(task, gan->columns);
  gan->Lay();
  if (!gan->Fits()) FailTooWide(*gan, task.dataset.table.name);
  gan->channels = task.options.layers.empty() ? std::vector{64, 128, 256} : task.options.layers;
  gan->steps = CtabGanSteps(task.options, task.rows.size());

  const Stage stage(task.context, "train", "Training the generator");
  GanTrainer trainer(
      gan->layout, rows, gan->channels,
      {.rows = BatchOf(task.options), .threads = task.context.threads(), .trains = true},
      task.context.seed());
  gan->weights = trainer.Train(gan->steps, [&](double share) { stage.Advance(share); });
  gan->counts = trainer.Counts();
  RequireConvergence(gan->weights);
  return gan;
}

std::unique_ptr<Generator> LoadCtabGan(const ModelReader& in, const Schema& schema) {
  auto gan = std::make_unique<CtabGan>();
  for (const auto& [spec, item] : SavedColumns(in, schema)) {
    GanColumn& column = gan->columns.emplace_back(GanColumn{spec});
    if (item.Has("modes") && spec.type != ColumnType::kCategory && spec.role != Role::kTarget) {
      column.modes.emplace(item.Child("modes"));
    } else {
      column.levels.emplace(item.Child("levels"), spec);
    }
  }
  gan->Lay();
  gan->channels = in.Get<std::vector<int>>("channels");
  in.Require(gan->Fits() && !gan->channels.empty() && AreUsableLayers(gan->channels), "channels");
  gan->steps = in.GetIndex("steps", std::numeric_limits<size_t>::max());
  gan->counts = in.GetArray<double>("counts");
  in.Require(gan->counts.size() == gan->layout.options && AllFinite(gan->counts), "counts");
  gan->weights = in.GetArray<float>("weights");
  in.Require(
      gan->weights.size() == nn::CountParameters(gan->layout.GeneratorBlocks(gan->channels)) &&
          AllFinite(gan->weights),
      "weights");
  return gan;
}

}  // namespace churnlab
