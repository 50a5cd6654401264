#include "models/synth/diffusion_training.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/stage.h"
#include "models/synth/generators.h"

namespace churnlab {
namespace {

using diffusion::Recipe;
using diffusion::TrainingRows;

struct Plan {
  int steps;
  size_t batch;
  int warm_up;
  // With the peak rate.
  diffusion::Update update;
  bool stops_early;
};

Plan MakePlan(Recipe recipe, size_t rows, const GeneratorOptions& options) {
  Plan plan{.steps = 30'000, .batch = 4096, .warm_up = 0, .update = {}, .stops_early = false};
  if (recipe == Recipe::kDiffusion) {
    // Memorising goes by passes over the table: 330 are safe, and fewer under 3,000 rows.
    const size_t steps = std::min(rows * 13 / 20, rows * rows / 4500);
    plan = {.steps = static_cast<int>(std::clamp<size_t>(steps, 600, 15'000)),
            .batch = 512,
            .warm_up = 100,
            .update = {.rate = 0.005F, .beta2 = 0.99F, .weight_decay = 0.1F},
            .stops_early = true};
  }
  if (options.steps > 0) plan.steps = options.steps;
  if (options.batch > 0) plan.batch = options.batch;
  return plan;
}

// Copies of a row teach no more than the row, and hasten its memorising. A few are not worth
// allowing for, and a group may be far wider than one customer.
size_t EffectiveRows(const GeneratorTask& task) {
  // A customer's periods are no copies of each other.
  if (task.given > 0) return task.rows.size();
  std::unordered_set<size_t> groups;
  for (const size_t row : task.rows) groups.insert(task.dataset.customers.groups[row]);
  return std::clamp(groups.size() * 5 / 4, task.rows.size() / 4, task.rows.size());
}

TrainingRows Select(const TrainingRows& all, const diffusion::NetworkSpec& spec,
                    const RowList& rows) {
  const auto take = [&](const auto& values, size_t width) {
    std::remove_cvref_t<decltype(values)> taken;
    for (const size_t row : rows)
      taken.insert(taken.end(), values.data() + row * width, values.data() + (row + 1) * width);
    return taken;
  };
  return {take(all.lower, spec.numbers), take(all.upper, spec.numbers),
          take(all.codes, spec.levels.size()), take(all.labels, 1)};
}

// A tenth of the customers, or fewer of a large table, by their place among the task's rows.
Split ChooseWatchedRows(const GeneratorTask& task) {
  constexpr size_t kEnoughRows = 2000;
  const size_t folds = std::clamp<size_t>(task.rows.size() / kEnoughRows, 10, 100);
  GroupBuilder groups(task.rows.size());
  std::vector<size_t> first_place(task.dataset.customers.groups.size(), task.rows.size());
  for (size_t place = 0; place < task.rows.size(); ++place) {
    size_t& first = first_place[task.dataset.customers.groups[task.rows[place]]];
    first = std::min(first, place);
    groups.Join(first, place);
  }
  return HoldOut(DealFolds(AllRows(task.rows.size()), groups.Build(), {}, folds,
                           {task.context.seed(), Purpose::kHeldOutLoss}),
                 folds - 1);
}

class Trainer {
 public:
  Trainer(diffusion::Engine& engine, Plan plan, Context& context)
      : engine_(engine),
        plan_(plan),
        seed_(context.seed()),
        stage_(context, "train", "Training the generator") {}

  [[nodiscard]] int steps() const { return step_; }

  // The planned rate, falling in a straight line to 0 at the last planned step.
  [[nodiscard]] double Rate() const { return plan_.update.rate * (1 - 1.0 * step_ / plan_.steps); }

  // Follows the plan until the loss on `watched` has risen, or most of the steps are spent.
  // Returns whether it rose.
  bool TrainUntilOverfitted(const TrainingRows& rows, const TrainingRows& watched) {
    // Each check sees the same times and noise, so that only the weights differ.
    const diffusion::Batch check{.seed = seed_,
                                 .step = std::numeric_limits<uint32_t>::max(),
                                 .size = 8192,
                                 .in_order = true};
    // About every ten passes.
    const int interval =
        static_cast<int>(std::clamp<size_t>(10 * rows.size() / plan_.batch, 10, 250));
    constexpr int kPatience = 4;
    // The loss wanders by about half this much while it still falls.
    constexpr double kClearRise = 1.01;
    double best = std::numeric_limits<double>::infinity();
    int stale = 0;
    while (stale < kPatience && step_ + interval <= int64_t{plan_.steps} * 4 / 5) {
      for (int i = 0; i < interval; ++i) Step(rows, Rate(), plan_.steps);
      const double loss = engine_.Loss(watched, check);
      stale = loss < best * kClearRise ? 0 : stale + 1;
      best = std::min(best, loss);
    }
    return stale == kPatience;
  }

  // Takes the rate from where it is to 0, by `last_step`.
  void Finish(const TrainingRows& rows, int last_step) {
    const double slope = Rate() / (last_step - step_);
    while (step_ < last_step) Step(rows, slope * (last_step - step_), last_step);
  }

 private:
  void Step(const TrainingRows& rows, double rate, int last_step) {
    stage_.Advance(1.0 * step_ / last_step);
    diffusion::Update update = plan_.update;
    update.count = step_ + 1;
    update.rate = static_cast<float>(
        update.count < plan_.warm_up ? rate * update.count / plan_.warm_up : rate);
    engine_.Train(
        rows, {.seed = seed_, .step = static_cast<uint32_t>(step_++), .size = plan_.batch}, update);
  }

  diffusion::Engine& engine_;
  Plan plan_;
  uint64_t seed_;
  Stage stage_;
  int step_ = 0;
};

}  // namespace

int DiffusionSteps(const GeneratorOptions& options, size_t rows) {
  return MakePlan(Recipe::kDiffusion, rows, options).steps;
}

int TabDdpmSteps(const GeneratorOptions& options, size_t rows) {
  return MakePlan(Recipe::kTabDdpm, rows, options).steps;
}

int TrainDiffusion(diffusion::Engine& engine, const diffusion::NetworkSpec& spec,
                   const TrainingRows& rows, const GeneratorTask& task) {
  Plan plan = MakePlan(spec.recipe, EffectiveRows(task), task.options);
  // A few columns are soon learnt, however many rows they have.
  constexpr size_t kStepsForEachPart = 1500;
  if (plan.stops_early && task.options.steps == 0)
    plan.steps = static_cast<int>(std::min<size_t>(
        plan.steps,
        kStepsForEachPart * (spec.numbers + spec.levels.size() - spec.given - spec.hints)));
  Trainer trainer(engine, plan, task.context);
  int last_step = plan.steps;
  if (plan.stops_early) {
    const Split split = ChooseWatchedRows(task);
    // Too few customers to watch any: train briefly.
    constexpr int kBlindSteps = 300;
    if (split.held_out.empty()) {
      last_step = std::min(plan.steps, kBlindSteps);
    } else if (trainer.TrainUntilOverfitted(Select(rows, spec, split.train),
                                            Select(rows, spec, split.held_out))) {
      // Half as long again, with the watched rows too, lets the weights settle.
      last_step = std::min(plan.steps, trainer.steps() * 3 / 2);
    }
  }
  trainer.Finish(rows, last_step);
  return trainer.steps();
}

}  // namespace churnlab
