#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "base/store/model_file.h"
#include "churnlab/options.h"
#include "models/learn/fold.h"

namespace churnlab {

// Keeps a study's fitted generators and finished trials in a folder, a file for each, so that a
// stopped study can resume. Load and Save are safe to call from several threads.
class Checkpoints {
 public:
  // An empty name keeps nothing.
  explicit Checkpoints(std::string folder) : folder_(std::move(folder)) {}

  // `key` says all that the piece depends on. Load is false if it is missing or damaged.
  bool Load(const std::string& key, const std::function<void(const ModelReader&)>& read);
  void Save(const std::string& key, const std::function<void(ModelWriter)>& write);
  // Removes what was loaded or saved, and then the folder unless another study's work is there.
  void Clear();

 private:
  std::string Claim(const std::string& key);

  std::string folder_;
  std::mutex mutex_;
  std::set<std::string> paths_;
};

// Parts of a key. Each changes with anything in its arguments that could change a result.
std::string KeyOf(const TrainingFold& fold, const RowList& tested, uint64_t seed);
std::string KeyOf(const GeneratorOptions& options);
std::string KeyOf(const NetworkOptions& options);

}  // namespace churnlab
