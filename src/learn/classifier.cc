#include "learn/classifier.h"

#include "base/registry.h"
#include "learn/network_classifier.h"
#include "learn/stack.h"

namespace churnlab {
namespace {

struct Kind {
  std::string_view name;
  FittedClassifier (*fit)(const LearningTask&);
  std::unique_ptr<Classifier> (*load)(const ModelReader&, const Schema&);
};

constexpr std::array kKinds = {
    Kind{"stack", FitStack, LoadStack},
    Kind{"xgboost", FitTreesAlone, LoadStack},
    Kind{"blanket", FitBlanket, LoadNetworkClassifier},
    Kind{"tan", FitTan, LoadNetworkClassifier},
    Kind{"naive-bayes", FitNaiveBayes, LoadNetworkClassifier},
};

}  // namespace

RowList LearningTask::Rows() const {
  RowList rows;
  std::merge(split.train.begin(), split.train.end(), split.held_out.begin(), split.held_out.end(),
             std::back_inserter(rows));
  return rows;
}

std::vector<std::string> ClassifierNames() { return NamesOf(kKinds); }

bool IsNetworkClassifier(const std::string& name) {
  return Choose(kKinds, "--classifier", name).load == LoadNetworkClassifier;
}

FittedClassifier FitClassifier(const std::string& name, const LearningTask& task) {
  return Choose(kKinds, "--classifier", name).fit(task);
}

std::unique_ptr<Classifier> LoadClassifier(const std::string& name, const ModelReader& in,
                                           const Schema& schema) {
  in.Require(FindNamed(kKinds, name) != nullptr, "classifier " + name);
  return FindNamed(kKinds, name)->load(in, schema);
}

}  // namespace churnlab
