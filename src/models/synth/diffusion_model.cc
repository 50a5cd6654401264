#include "models/synth/diffusion_model.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/stage.h"
#include "math/diffusion/schedule.h"
#include "models/synth/diffusion_training.h"
#include "models/synth/pair_check.h"

namespace churnlab {
namespace {

using diffusion::Recipe;

constexpr int kDefaultSamplingSteps = 32;
static_assert(kMostSamplingSteps == diffusion::kPaperTimeSteps);

// For the same work, a deep and narrow network fools a detector better than a shallow and wide one.
std::vector<int> DefaultLayers(Recipe recipe, const diffusion::NetworkSpec& shape, size_t rows) {
  if (recipe == Recipe::kTabDdpm) return {256, 256};
  constexpr size_t kDepth = 5;
  const int inputs = std::accumulate(shape.levels.begin(),
                                     shape.levels.end() - static_cast<ptrdiff_t>(shape.hints),
                                     static_cast<int>(shape.numbers));
  const int for_rows = rows < 7000 ? 128 : rows < 20'000 ? 160 : 192;
  std::vector<int> layers(kDepth, std::clamp((inputs + 31) / 32 * 32, for_rows, 256));
  return layers;
}

diffusion::Network MakeNetwork(const RowCodec& codec, Recipe recipe, std::vector<int> layers) {
  diffusion::NetworkSpec spec = codec.shape();
  spec.recipe = recipe;
  spec.layers = std::move(layers);
  return diffusion::Network(spec);
}

CellGrid TakeCells(const CellGrid& cells, const RowList& rows) {
  CellGrid taken{cells.specs, {}, cells.continuous, Take(cells.owners, rows), cells.given};
  for (const std::vector<double>& values : cells.values) taken.values.push_back(Take(values, rows));
  return taken;
}

}  // namespace

DiffusionModel::Sampler::Sampler(const DiffusionModel& model, const SampleOptions& options,
                                 int threads, const Context& context)
    : model_(model),
      engine_(model.has_network()
                  ? model.engines_.Lend({ChooseDevice(options.device, model.device_), threads},
                                        model.network_, model.weights_)
                  : nullptr),
      steps_(options.sampling_steps == 0 ? model.usual_steps_ : options.sampling_steps),
      context_(context) {}

std::vector<DiffusionModel::Drawn> DiffusionModel::Sampler::Draw(std::span<const RowWish> wishes,
                                                                 uint64_t first,
                                                                 uint64_t seed) const {
  std::vector<int32_t> labels, given;
  for (const RowWish& wish : wishes) {
    labels.push_back(wish.label);
    given.insert(given.end(), wish.codes.begin(), wish.codes.end());
  }
  if (!engine_) given.resize(wishes.size() * model_.network_.spec.levels.size());
  const diffusion::Samples samples =
      engine_ ? engine_->Sample({seed, first, labels, steps_, [&] { return context_.Cancelled(); },
                                 given, model_.crowding_})
              : diffusion::Samples{{}, given};
  context_.ThrowIfCancelled();
  const RowCodec& codec = model_.codec_;
  std::vector<RowCodec::Decoded> rows = codec.Decode(samples, wishes, first, seed);
  const std::vector<double> chances = model_.referee_
                                          ? model_.referee_->Chances(codec, CellsOf(codec, rows))
                                          : std::vector<double>(rows.size(), 2);
  std::vector<Drawn> drawn;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool kept =
        rows[i].sound && RandomStream{seed, Purpose::kReferee}.Uniform(first + i) < chances[i];
    drawn.push_back({std::move(rows[i]), kept});
  }
  return drawn;
}

DiffusionModel::DiffusionModel(RowCodec codec, Recipe recipe, std::vector<int> layers)
    : codec_(std::move(codec)),
      network_(MakeNetwork(codec_, recipe, std::move(layers))),
      usual_steps_(paper() ? diffusion::kPaperTimeSteps : kDefaultSamplingSteps) {}

std::unique_ptr<DiffusionModel> DiffusionModel::Fit(Recipe recipe, const GeneratorTask& task) {
  const CellGrid cells = CellsOf(task, recipe);
  diffusion::TrainingRows rows;
  RowCodec codec(cells, recipe, task.options, task.context, rows);
  std::vector<int> layers = task.options.layers;
  if (layers.empty()) layers = DefaultLayers(recipe, codec.shape(), rows.size());
  auto model = std::make_unique<DiffusionModel>(std::move(codec), recipe, std::move(layers));
  if (!model->has_network()) return model;
  const diffusion::Network& network = model->network_;
  model->device_ = ChooseDevice(task.options.device);
  const std::unique_ptr<diffusion::Engine> engine =
      MakeEngine({model->device_, task.context.threads()}, network,
                 network.InitialWeights(task.context.seed()));
  model->steps_ = TrainDiffusion(*engine, network.spec, rows, task);
  model->weights_ = engine->Weights();
  RequireConvergence(model->weights_);
  if (!model->paper()) model->Review(cells, task.context);
  return model;
}

void DiffusionModel::Review(const CellGrid& cells, Context& context) {
  constexpr size_t kCalibrationRows = 2048;
  constexpr size_t kFewestCustomersToJudge = 400;
  constexpr size_t kMostJudgedRows = 30'000;
  // A network that has hardly learnt is not worth the time.
  constexpr size_t kFewestSteps = 600;
  const Stage stage(context, "review", "Reviewing the generator's rows");
  RowList some = AllRows(cells.rows());
  Shuffle(some, {context.seed(), Purpose::kReferee});
  some.resize(std::min(some.size(), kMostJudgedRows));
  const CellGrid real = TakeCells(cells, some);
  // Row i is given what real row i was. A row that is not sound gives way to one that is.
  const auto trial = [&](size_t count, uint64_t seed) {
    std::vector<RowWish> wishes = codec_.FreeWishes({0, count}, seed);
    for (size_t i = 0; i < count && cells.given > 0; ++i) {
      std::vector<double> given;
      for (size_t c = 0; c < cells.given; ++c) given.push_back(real.values[c][i % real.rows()]);
      wishes[i] = codec_.WishGiven(std::move(given));
    }
    return CellsOf(codec_, DrawEach({*this, {}, context.threads(), context}, wishes, 0, seed));
  };
  const uint64_t seed = Scramble(context.seed() + 1);
  const bool is_judged =
      steps_ >= kFewestSteps && CountCustomers(real.owners) >= kFewestCustomersToJudge;
  if (is_judged) ShortenSampling(trial, seed + 2);
  if (std::ranges::any_of(codec_.book().rules(),
                          [](const RuleBook::Rule& rule) { return rule.exceptions > 0; }))
    codec_.book().Calibrate(trial(kCalibrationRows, seed));
  stage.Advance(0.1);
  if (is_judged) referee_ = Referee::Fit(codec_, real, trial(2 * real.rows(), seed + 1), context);
}

void DiffusionModel::ShortenSampling(const std::function<CellGrid(size_t, uint64_t)>& trial,
                                     uint64_t seed) {
  constexpr size_t kTrialRows = 6000;
  // The test takes time by the square of the columns.
  constexpr size_t kMostColumns = 100;
  constexpr double kCrowding = 1.25;
  if (codec_.specs().size() > kMostColumns) return;
  const CellGrid careful = trial(kTrialRows, seed);
  crowding_ = kCrowding;
  for (const int steps : {12, 18}) {
    usual_steps_ = steps;
    if (!SomePairDiffers(codec_, careful, trial(kTrialRows, seed + steps))) return;
  }
  usual_steps_ = kDefaultSamplingSteps;
  crowding_ = 1;
}

std::vector<RowCodec::Decoded> DrawEach(const DiffusionModel::Sampler& sampler,
                                        std::span<const RowWish> wishes, uint64_t first,
                                        uint64_t seed) {
  constexpr uint64_t kMostRounds = 12;
  std::vector<RowCodec::Decoded> rows(wishes.size());
  RowList wanting = AllRows(wishes.size());
  for (uint64_t round = 0; round < kMostRounds && !wanting.empty(); ++round) {
    std::vector<RowWish> again;
    for (const size_t i : wanting) again.push_back(wishes[i]);
    std::vector<DiffusionModel::Drawn> drawn = sampler.Draw(again, first, Scramble(seed + round));
    RowList still;
    for (size_t k = 0; k < drawn.size(); ++k) {
      if (drawn[k].row.sound || !rows[wanting[k]].sound) rows[wanting[k]] = std::move(drawn[k].row);
      if (!drawn[k].kept) still.push_back(wanting[k]);
    }
    wanting = std::move(still);
  }
  return rows;
}

std::unique_ptr<DiffusionModel> DiffusionModel::Load(Recipe recipe, const ModelReader& in,
                                                     const Schema& schema, size_t given) {
  const auto layers = in.Get<std::vector<int>>("layers");
  in.Require(!layers.empty() && AreUsableLayers(layers), "layers");
  auto model = std::make_unique<DiffusionModel>(RowCodec(in, schema, given), recipe, layers);
  model->steps_ = in.GetIndex("steps", std::numeric_limits<size_t>::max());
  model->usual_steps_ = static_cast<int>(in.GetIndex("sampling_steps", kMostSamplingSteps + 1));
  in.Require(model->usual_steps_ > 0, "sampling_steps");
  if (in.Has("crowding")) model->crowding_ = in.GetWithin("crowding", 1, 4);
  model->weights_ = in.GetArray<float>("weights");
  in.Require(model->weights_.size() == (model->has_network() ? model->network_.parameters() : 0) &&
                 AllFinite(model->weights_),
             "weights");
  if (in.Has("referee")) model->referee_.emplace(in.Child("referee"), model->codec_);
  return model;
}

void DiffusionModel::Save(ModelWriter out) const {
  codec_.Save(out);
  out.Put("layers", network_.spec.layers);
  out.Put("steps", static_cast<int>(steps_));
  out.Put("sampling_steps", usual_steps_);
  out.Put("crowding", crowding_);
  out.PutArray("weights", weights_);
  if (referee_) referee_->Save(out.Child("referee"));
}

}  // namespace churnlab
