#include "analysis/study/workbench.h"

#include <fmt/format.h>

#include <atomic>
#include <numeric>

#include "analysis/study/design.h"
#include "base/parallel.h"
#include "base/subtask.h"
#include "models/learn/outside_classifier.h"

namespace churnlab {

Workbench::Workbench(TrainingFold fold, RowList tested, Settings settings, const Context& context)
    : fold_(std::move(fold)),
      tested_(std::move(tested)),
      settings_(std::move(settings)),
      context_(context),
      key_(settings_.checkpoints == nullptr ? "" : KeyOf(fold_, tested_, context.seed())) {}

void Workbench::Adopt(const Trial& trial, Candidate candidate) {
  candidate.tested_logits = candidate.classifier->Logits(fold_.dataset.table, tested_);
  candidates_[trial] = std::move(candidate);
}

std::vector<Trial> Workbench::PartsOf(const Trial& trial) const {
  if (trial.strategy == "blend") {
    return ListTrials(trial.generator, {"real", "fake"}, {trial.scale}, trial.classifier);
  }
  if (trial.strategy != "auto") return {};
  std::vector<std::string> others = StrategyNames();
  std::erase(others, "auto");
  return ListTrials(trial.generator, others, settings_.scales, trial.classifier);
}

void Workbench::Expand(const Trial& trial, std::vector<Trial>& order) const {
  if (std::ranges::count(order, trial) > 0) return;
  for (const Trial& part : PartsOf(trial)) Expand(part, order);
  order.push_back(trial);
}

GeneratorOptions Workbench::OptionsFor(const std::string& generator) const {
  GeneratorOptions options = settings_.generator;
  options.generator = generator;
  return options;
}

std::string Workbench::KeyFor(const Trial& trial) const {
  return fmt::format("{} {} {} {} {}{}{}", key_, trial.strategy, trial.scale, trial.classifier,
                     StrongClassifier(settings_.factories),
                     trial.generator.empty() ? "" : KeyOf(OptionsFor(trial.generator)),
                     KeyOf(settings_.network));
}

FittedClassifier Workbench::FitNamed(const std::string& name, const LearningTask& task) const {
  const auto factory = settings_.factories.find(name);
  return factory == settings_.factories.end() ? FitClassifier(name, task)
                                              : FitOutside(name, factory->second, task);
}

bool Workbench::Resume(const Trial& trial) {
  return settings_.checkpoints != nullptr &&
         settings_.checkpoints->Load(KeyFor(trial), [&](const ModelReader& in) {
           Candidate saved{nullptr,
                           {in.Get<double>("slope"), in.Get<double>("intercept")},
                           in.GetArray<double>("inner"),
                           in.GetArray<double>("tested"),
                           trial.strategy,
                           in.GetArray<double>("trained")};
           in.Require(saved.inner_logits.size() == fold_.inner.held_out.size() &&
                          saved.tested_logits.size() == tested_.size() &&
                          saved.trained_logits.size() == fold_.inner.train.size(),
                      "logits");
           candidates_[trial] = std::move(saved);
           ++resumed_;
         });
}

void Workbench::FitGeneratorFor(const std::string& name) {
  if (pool_ && (pool_->borrowed || pool_->generator->summary().generator == name)) return;
  Pool& pool = pool_.emplace(fold_);
  const GeneratorOptions options = OptionsFor(name);
  const std::string key = key_ + KeyOf(options);
  Checkpoints* checkpoints = settings_.checkpoints;
  if (checkpoints != nullptr && checkpoints->Load(key, [&](const ModelReader& in) {
        pool.generator = LoadGenerator(name, in, SchemaOf(pool.dataset.table));
      }))
    return;
  Subtask subtask(context_, settings_.threads,
                  [&](double share) { settings_.progress(Phase::kGenerator, share); });
  pool.generator = FitGenerator({pool.dataset, pool.inner.train, options, subtask.context()});
  if (checkpoints != nullptr)
    checkpoints->Save(key, [&](ModelWriter out) { pool.generator->Save(out); });
}

void Workbench::FillPool(const std::vector<Trial>& trials) {
  std::map<Strategy::Needs, size_t> scales;
  for (const Trial& trial : trials) {
    if (trial.generator.empty()) continue;
    FitGeneratorFor(trial.generator);
    size_t& scale = scales[FindStrategy(trial.strategy).needs];
    scale = std::max<size_t>(scale, trial.scale);
  }
  if (scales.empty()) return;
  Pool& pool = pool_.value();
  const size_t unit = pool.final_rows.size();
  const auto progress = [&](double share) { settings_.progress(Phase::kDrawing, share); };
  Subtask subtask(context_, settings_.threads, progress);
  if (scales.contains(Strategy::Needs::kChurners))
    pool.DrawChurners(ChurnersNeeded(pool), subtask.context(), [&](double) { progress(0); });
  const size_t judged = scales[Strategy::Needs::kVerdicts] * unit;
  pool.DrawMixed(std::max(scales[Strategy::Needs::kMixed] * unit, judged), subtask.context(),
                 progress);
  if (judged <= pool.verdicts.size()) return;
  // The judge must not have learnt from the rows that will calibrate.
  const FittedClassifier judge = FitNamed(StrongClassifier(settings_.factories),
                                          {.dataset = pool.dataset,
                                           .split = pool.inner,
                                           .context = context_,
                                           .progress = [&](double) { context_.ThrowIfCancelled(); },
                                           .final_rows = pool.inner.train});
  pool.verdicts = LogitsInBlocks(*judge.classifier, pool.dataset.table,
                                 std::span(pool.mixed).first(judged), context_);
}

Candidate Workbench::Fit(const Trial& trial, const std::function<void(double)>& progress) const {
  const auto fit = [&](const LearningTask& task) {
    return MakeCandidate(fold_, FitNamed(trial.classifier, task), task.shift, trial.strategy,
                         tested_, context_);
  };
  const auto rebuild = FindStrategy(trial.strategy).rebuild;
  if (rebuild == nullptr)
    return fit(
        RealRowsTask(fold_, trial.strategy == "weighted", settings_.network, context_, progress));
  const RowList train = rebuild(pool(), pool().inner.train, trial.scale, context_.seed());
  return fit({.dataset = pool().dataset,
              .split = {train, pool().inner.held_out},
              .context = context_,
              .progress = progress,
              .network = settings_.network,
              .final_rows = rebuild(pool(), pool().final_rows, trial.scale, context_.seed()),
              .shift = BaseLogit(Take(fold_.dataset.outcome.labels, fold_.inner.train)) -
                       BaseLogit(Take(pool().dataset.outcome.labels, train))});
}

void Workbench::FitAll(std::vector<Trial> trials, bool keep_classifiers) {
  // Fits that run side by side hold at most about this many cells, at some 40 bytes each.
  constexpr size_t kCellsAtOnce = 26'000'000;
  // The largest start first.
  std::ranges::stable_sort(trials, std::greater(), &Trial::scale);
  std::vector<Candidate> fitted(trials.size());
  std::vector<std::atomic<double>> done(trials.size());
  double work = 0;
  for (const Trial& trial : trials) work += 1 + trial.scale;
  const auto fit = [&](size_t i) {
    Candidate& candidate = fitted[i] = Fit(trials[i], [&](double share) {
      context_.ThrowIfCancelled();
      done[i] = share * (1 + trials[i].scale) / work;
      settings_.progress(Phase::kClassifiers, std::accumulate(done.begin(), done.end(), 0.0));
    });
    done[i] = (1 + trials[i].scale) / work;
    if (!keep_classifiers) candidate.classifier = nullptr;
    if (settings_.checkpoints == nullptr) return;
    settings_.checkpoints->Save(KeyFor(trials[i]), [&](ModelWriter out) {
      out.Put("slope", candidate.calibration.slope);
      out.Put("intercept", candidate.calibration.intercept);
      out.PutArray("inner", candidate.inner_logits);
      out.PutArray("tested", candidate.tested_logits);
      out.PutArray("trained", candidate.trained_logits);
    });
  };
  for (size_t first = 0, end = 0; first < trials.size(); first = end) {
    const size_t cells = fold_.final_rows.size() * fold_.dataset.table.columns.size() *
                         std::max(trials[first].scale, 1);
    const size_t at_once = std::max<size_t>(kCellsAtOnce / cells, 1);
    const bool crowded = at_once < static_cast<size_t>(context_.threads());
    while (end < trials.size() && (!crowded || trials[end].scale == trials[first].scale)) ++end;
    ParallelFor(
        context_, end - first, [&](size_t i) { fit(first + i); }, at_once);
  }
  for (size_t i = 0; i < trials.size(); ++i) candidates_[trials[i]] = std::move(fitted[i]);
}

Candidate Workbench::Combine(const Trial& trial) const {
  std::vector<const Candidate*> parts;
  for (const Trial& part : PartsOf(trial)) parts.push_back(&Get(part));
  return trial.strategy == "blend" ? BlendCandidates(fold_, *parts[0], *parts[1])
                                   : ChooseCandidate(fold_, parts, context_);
}

void Workbench::Run(const std::vector<Trial>& trials, bool keep_classifiers) {
  std::vector<Trial> order;
  for (const Trial& trial : trials) Expand(trial, order);
  std::erase_if(order, [&](const Trial& trial) {
    return candidates_.contains(trial) && (Get(trial).classifier || !keep_classifiers);
  });
  std::vector<Trial> to_fit;
  for (const Trial& trial : order) {
    if (PartsOf(trial).empty() && (keep_classifiers || !Resume(trial))) to_fit.push_back(trial);
  }
  FillPool(to_fit);
  FitAll(std::move(to_fit), keep_classifiers);
  for (const Trial& trial : order) {
    if (!PartsOf(trial).empty()) candidates_[trial] = Combine(trial);
  }
}

}  // namespace churnlab
