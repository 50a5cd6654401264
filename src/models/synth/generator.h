#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/store/model_file.h"
#include "churnlab/context.h"
#include "churnlab/options.h"
#include "churnlab/results.h"
#include "data/dataset/dataset.h"
#include "data/dataset/owners.h"
#include "models/synth/conditions.h"

namespace churnlab {

// A generator models a table's numbers, dates and categories, and treats the target, if there is
// one, as its label. Identifiers, personal columns and free text are not its concern.
bool IsGenerated(const ColumnSpec& spec);
std::vector<const Column*> GeneratedColumns(const Table& table);
std::vector<ColumnSpec> GeneratedSpecs(const Schema& schema);

inline constexpr int kLargestBatch = 1 << 20;
inline constexpr int kMostSamplingSteps = 1000;
// Released models may reach these, so they can only rise.
inline constexpr size_t kMostLayers = 16;
inline constexpr int kWidestLayer = 4096;

bool AreUsableLayers(const std::vector<int>& layers);
// Throws if training has left a weight that is not finite.
void RequireConvergence(const std::vector<float>& weights);

// The usual Generator::block_rows.
inline constexpr size_t kBlockRows = 1024;

// Which synthetic rows to draw, by their numbers.
struct RowRange {
  uint64_t first = 0;
  size_t count = 0;
  // The code of the target that all these rows have. Unset, it follows the training frequencies.
  std::optional<int32_t> label{};
  // A generator that can aim at these does, and may then give fewer rows. Any row may still miss.
  std::span<const RowCondition> conditions{};
};

struct GeneratorTask;

// A trained, immutable model that draws synthetic rows.
class Generator {
 public:
  virtual ~Generator() = default;
  // The generated columns, in the training table's order. A row depends only on its number and the
  // context's seed. Safe to call from several threads.
  [[nodiscard]] Table Sample(RowRange rows, const SampleOptions& options,
                             const Context& context) const;
  void Save(ModelWriter out) const;
  [[nodiscard]] GeneratorSummary summary() const;
  [[nodiscard]] uint64_t salt() const { return salt_; }
  // It works out whole blocks of so many rows, so requests are cheapest in multiples.
  [[nodiscard]] virtual size_t block_rows() const { return kBlockRows; }

 protected:
  // FitGenerator and LoadGenerator name those that they make.
  explicit Generator(std::string name = "") : name_(std::move(name)) {}

 private:
  friend std::unique_ptr<Generator> FitGenerator(const GeneratorTask& task);
  friend std::unique_ptr<Generator> LoadGenerator(const std::string& name, const ModelReader& in,
                                                  const Schema& schema);

  // As Sample. Every random number comes from `seed`, and none from the context's.
  [[nodiscard]] virtual Table Draw(RowRange rows, uint64_t seed, const SampleOptions& options,
                                   const Context& context) const = 0;
  virtual void SaveFields(ModelWriter out) const = 0;
  // The summary, less the name of the generator.
  [[nodiscard]] virtual GeneratorSummary Describe() const = 0;

  std::string name_;
  // A digest of the training rows, mixed into the seed. Those rows may be synthetic, and the noise
  // that made them would draw near copies of the rest of their table, held-out rows included.
  uint64_t salt_ = 0;
};

// All that a generator may learn from. Other rows of the dataset are not its to read.
struct GeneratorTask {
  const Dataset& dataset;
  std::span<const size_t> rows;
  const GeneratorOptions& options;
  Context& context;
  // So many leading columns are not to be drawn: see CellGrid::given. Only for DiffusionModel.
  size_t given = 0;
};

std::vector<std::string> GeneratorNames();

// The most training steps that these options lead to, on so many rows; 0 if it does not train.
int PlannedSteps(const GeneratorOptions& options, size_t rows);

// Pairs each generated column of the schema with its object in the list "columns".
std::vector<std::pair<ColumnSpec, ModelReader>> SavedColumns(const ModelReader& in,
                                                             const Schema& schema);

// Refuses options that no table could satisfy, so that a job can fail before it starts.
void CheckGeneratorOptions(const GeneratorOptions& options);

std::unique_ptr<Generator> FitGenerator(const GeneratorTask& task);
std::unique_ptr<Generator> LoadGenerator(const std::string& name, const ModelReader& in,
                                         const Schema& schema);

}  // namespace churnlab
