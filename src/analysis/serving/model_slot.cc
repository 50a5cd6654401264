#include "analysis/serving/model_slot.h"

#include <sys/stat.h>

#include <fstream>
#include <sstream>
#include <utility>

#include "base/byte_source.h"
#include "base/fail.h"

namespace churnlab {

ModelSlot::ModelSlot(std::string path, const ServeOptions& options)
    : path_(std::move(path)), options_(options), stamp_(StampOfFile()), holding_{Load()} {}

ModelSlot::Stamp ModelSlot::StampOfFile() const {
  struct stat info {};
  stat(path_.c_str(), &info);
  return {static_cast<int64_t>(info.st_ino), info.st_size, info.st_ctim.tv_sec,
          info.st_ctim.tv_nsec};
}

std::shared_ptr<const ServedModel> ModelSlot::Load() const {
  RequireReadable(path_);
  // The hash and the model come from one reading.
  std::ostringstream bytes;
  bytes << std::ifstream(path_, std::ios::binary).rdbuf();
  try {
    return std::make_shared<ServedModel>(std::move(bytes).str(), options_);
  } catch (const InputError& error) {
    Fail("Cannot serve {}. {}", path_, error.what());
  }
}

ModelSlot::Holding ModelSlot::Get() const {
  const std::lock_guard lock(mutex_);
  return holding_;
}

void ModelSlot::Refresh(Context& context) {
  const Stamp stamp = StampOfFile();
  if (std::exchange(stamp_, stamp) == stamp) return;
  Holding next = Get();
  try {
    next.model = Load();
    ++next.replaced;
    next.is_stale = false;
    context.Note(fmt::format("Now serving the model with SHA-256 {}.", next.model->sha256()));
  } catch (const std::exception& error) {
    // It is still being written.
    if (StampOfFile() != stamp) return;
    ++next.refused;
    next.is_stale = true;
    context.Warn(
        fmt::format("{} The model with SHA-256 {} goes on.", error.what(), next.model->sha256()));
  }
  const std::lock_guard lock(mutex_);
  std::swap(holding_, next);
}

}  // namespace churnlab
