#include "analysis/study/checkpoints.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "base/fail.h"
#include "base/output_file.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "study progress";

template <typename T>
size_t HashOf(const std::vector<T>& values) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

}  // namespace

std::string Checkpoints::Claim(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return *paths_.insert(fmt::format("{}/{:016x}.part", folder_, std::hash<std::string>()(key)))
              .first;
}

bool Checkpoints::Load(const std::string& key,
                       const std::function<void(const ModelReader&)>& read) {
  if (folder_.empty()) return false;
  try {
    read(ModelReader::Open(Claim(key), kKind));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void Checkpoints::Save(const std::string& key, const std::function<void(ModelWriter)>& write) {
  if (folder_.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) Fail("Cannot create {}: {}.", folder_, error.message());
  WriteFile(Claim(key), ModelWriter::Pack(kKind, write));
}

void Checkpoints::Clear() {
  std::error_code ignored;
  for (const std::string& path : paths_) std::filesystem::remove(path, ignored);
  if (!folder_.empty()) std::filesystem::remove(folder_, ignored);
}

std::string KeyOf(const TrainingFold& fold, const RowList& tested, uint64_t seed) {
  std::string key =
      fmt::format("{} {} {} {} {} {} {} {}", CHURNLAB_VERSION, seed, HashOf(fold.inner.train),
                  HashOf(fold.inner.held_out), fold.final_rows.size(), HashOf(tested),
                  HashOf(fold.dataset.outcome.labels), HashOf(fold.dataset.customers.groups));
  for (const Column& column : fold.dataset.table.columns) {
    const ColumnSpec& spec = column.spec;
    if (spec.role != Role::kFeature) continue;
    key += fmt::format("|{} {} {} {} {} {} {}", spec.name, Name(spec.type), spec.decimals,
                       spec.date_pattern, fmt::join(spec.levels, ","), HashOf(column.numbers),
                       HashOf(column.codes));
  }
  return std::to_string(std::hash<std::string>()(key));
}

std::string KeyOf(const GeneratorOptions& options) {
  return fmt::format("|{} {} {} {} {} +{} -{}", options.generator, options.steps, options.batch,
                     fmt::join(options.layers, ","), options.device, fmt::join(options.rules, "+"),
                     fmt::join(options.no_rules, "-"));
}

std::string KeyOf(const NetworkOptions& options) {
  std::string key = fmt::format("|{} {} {} {} {} {} {} {}", options.preset, options.structure,
                                options.test, options.alpha, options.max_conditions,
                                options.network_score, options.prior, options.bins.value_or(0));
  for (const Arc& arc : options.require) key += fmt::format("|+{}>{}", arc.from, arc.to);
  for (const Arc& arc : options.forbid) key += fmt::format("|-{}>{}", arc.from, arc.to);
  return key;
}

}  // namespace churnlab
