#include "models/learn/learner.h"

#include "base/fail.h"
#include "base/registry.h"

namespace churnlab {
namespace {

struct Kind {
  std::string_view name;
  Learner* fit;
  // Whether it reads the network options.
  bool network = false;
};

constexpr std::array kKinds = {
    Kind{"stack", FitStack},       Kind{"xgboost", FitTreesAlone},
    Kind{"tree", FitTree},         Kind{"svm", FitSvm},
    Kind{"logistic", FitLogistic}, Kind{"blanket", FitBlanket, true},
    Kind{"tan", FitTan, true},     Kind{"naive-bayes", FitNaiveBayes, true}};

}  // namespace

RowList LearningTask::Rows() const {
  if (!final_rows.empty()) return final_rows;
  RowList rows;
  std::ranges::merge(split.train, split.held_out, std::back_inserter(rows));
  return rows;
}

FittedClassifier FitTwice(
    const LearningTask& task,
    const std::function<std::unique_ptr<Classifier>(const RowList&, double)>& fit) {
  FittedClassifier fitted{fit(task.split.train, 0), {}};
  fitted.held_out_logits = fitted.classifier->Logits(task.dataset.table, task.split.held_out);
  task.progress(0.5);
  if (task.Refits()) fitted.classifier = fit(task.Rows(), 0.5);
  return fitted;
}

std::vector<std::string> ClassifierNames() { return NamesOf(kKinds); }

void CheckClassifier(std::string_view option, const std::string& name) {
  if (name == "catboost") {
    Fail(
        "catboost is not available here: CatBoost trains only from Python, so it is for `study` in "
        "the Python package `churnlab`, with catboost installed. Use {} xgboost.",
        option);
  }
  Choose(kKinds, option, name);
}

bool IsNetworkClassifier(const std::string& name) {
  return Choose(kKinds, "classifier", name).network;
}

FittedClassifier FitClassifier(const std::string& name, const LearningTask& task) {
  return Choose(kKinds, "classifier", name).fit(task);
}

}  // namespace churnlab
