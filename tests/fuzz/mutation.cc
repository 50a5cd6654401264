#include "fuzz/mutation.h"

#include <array>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "base/store/zip.h"
#include "base/text.h"
#include "churnlab/error.h"

namespace churnlab::fuzz {
namespace {

using nlohmann::json;
using Entries = std::map<std::string, std::string>;

Entries Unpack(const std::string& bytes) {
  Entries entries;
  try {
    const ZipReader zip("input", "zip file", bytes);
    for (const std::string& name : zip.Names()) entries[name] = zip.ReadAll(name);
  } catch (const InputError&) {
    return {};
  }
  return entries;
}

void CollectValues(json& value, std::vector<json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (json& item : value) CollectValues(item, values);
}

class Mutator {
 public:
  Mutator(uint32_t seed, const std::function<void(std::string&)>& change_bytes)
      : random_(seed), change_bytes_(change_bytes) {}

  void Change(Entries& entries) {
    const auto stored = entries.find("manifest.json");
    json manifest = stored == entries.end() ? json() : json::parse(stored->second, nullptr, false);
    if (!manifest.is_object() || random_() % 50 == 0) return change_bytes_(Any(entries).second);
    std::vector<json*> values;
    CollectValues(manifest, values);
    json& value = *Any(values);
    if (value.contains("array") && value["array"].is_string() && random_() % 4 != 0) {
      std::string& array = entries[value["array"]];
      ChangeArray(array);
      value["bytes"] = array.size();
    } else {
      ChangeValue(value, *Any(values));
    }
    stored->second = manifest.dump(-1, ' ', false, json::error_handler_t::replace);
  }

 private:
  template <typename Items>
  auto Any(Items& items) -> decltype(*items.begin()) {
    return *std::next(items.begin(), random_() % items.size());
  }

  template <typename T>
  void PutExtreme(std::string& array) {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 8> extremes = {
        0, 1, -1, 70, Limits::max(), Limits::lowest(), Limits::quiet_NaN(), Limits::denorm_min()};
    if (array.size() < sizeof(T)) return;
    std::memcpy(&array[random_() % (array.size() / sizeof(T)) * sizeof(T)], &Any(extremes),
                sizeof(T));
  }

  void ChangeArray(std::string& array) {
    switch (random_() % 6) {
      case 0:
        return PutExtreme<int32_t>(array);
      case 1:
        return PutExtreme<float>(array);
      case 2:
        return PutExtreme<double>(array);
      case 3:
        return array.resize(random_() % (array.size() / 8 + 3) * 8);
      default:
        return change_bytes_(array);
    }
  }

  void ChangeValue(json& value, json other) {
    static const json kNumbers = {-1,    0,          1,           2,   3,      7,     64,    1000,
                                  65536, 2147483647, -2147483648, 0.5, 1e-320, 1e300, -1e300};
    if (random_() % 5 == 0) {
      value = std::move(other);
    } else if (value.is_number()) {
      value = Any(kNumbers);
    } else if (value.is_boolean()) {
      value = !value.get<bool>();
    } else if (value.is_string()) {
      change_bytes_(value.get_ref<std::string&>());
    } else if (value.is_array() && !value.empty() && random_() % 2 == 0) {
      value.push_back(json(Any(value)));
    } else if (value.is_structured() && !value.empty()) {
      value.erase(std::next(value.begin(), random_() % value.size()));
    }
  }

  std::mt19937 random_;
  const std::function<void(std::string&)>& change_bytes_;
};

}  // namespace

std::string Mutate(const std::string& bytes, uint32_t seed,
                   const std::function<void(std::string&)>& change_bytes) {
  Entries entries = Unpack(bytes);
  // Now and then the container itself is changed.
  if (entries.empty() || seed % 50 == 0) {
    std::string changed = bytes;
    change_bytes(changed);
    return changed;
  }
  Mutator(seed, change_bytes).Change(entries);
  ZipWriter zip;
  for (auto& [name, content] : entries) {
    // libzip writes only names that are valid text.
    if (!name.empty() && Printable(name) == name)
      zip.Add(name, std::move(content), ZipWriter::Packing::kStored);
  }
  return zip.Finish();
}

}  // namespace churnlab::fuzz
