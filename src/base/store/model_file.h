#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace churnlab {

class ZipReader;

// A model is one zip file: manifest.json, a tree of named fields, and arrays that it points to.
inline constexpr int kModelFormatVersion = 2;

static_assert(std::endian::native == std::endian::little, "Arrays are stored little-endian");

// Sums and products of a model's numbers stay finite if none is larger than this.
inline constexpr double kLargestWeight = 1e30;

template <typename T>
bool AllFinite(const std::vector<T>& values) {
  return std::ranges::all_of(values, [](T value) { return std::isfinite(value); });
}

// Such as "f64" or "u8".
template <typename T>
std::string ArrayType() {
  static_assert(std::is_arithmetic_v<T>);
  return (std::is_floating_point_v<T> ? "f"
          : std::is_signed_v<T>       ? "i"
                                      : "u") +
         std::to_string(8 * sizeof(T));
}

// Writes one object of the manifest. A field is a bool, an int, a uint64_t, a double, a string, or
// a vector of ints or strings.
class ModelWriter {
 public:
  template <typename T>
  void Put(const std::string& key, const T& value);

  template <typename T>
  void PutArray(const std::string& key, const std::vector<T>& values) {
    PutBytes(key, ArrayType<T>(),
             {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  }

  [[nodiscard]] ModelWriter Child(const std::string& key);
  // Adds an object to the list at `key`. Writers of its earlier objects become invalid.
  [[nodiscard]] ModelWriter Append(const std::string& key);

  // The bytes of a model of this kind, whose content `save` writes.
  static std::string Pack(const std::string& kind, const std::function<void(ModelWriter)>& save);

 private:
  ModelWriter(nlohmann::json& object, std::vector<std::string>& arrays)
      : object_(&object), arrays_(&arrays) {}
  void PutBytes(const std::string& key, const std::string& type, std::string_view bytes);

  nlohmann::json* object_;
  std::vector<std::string>* arrays_;
};

// Reads one object of the manifest. Whatever is absent, mistyped or inconsistent throws an
// InputError that names the file.
class ModelReader {
 public:
  // The `kind` that the file was packed with. Nothing if it is not a model.
  static std::optional<std::string> KindOf(const std::string& path);
  // Refuses another kind of model, and a newer format.
  static ModelReader Open(const std::string& path, const std::string& kind);
  // The same, for the bytes that ModelWriter::Pack gave.
  static ModelReader Unpack(std::string bytes, const std::string& kind);

  template <typename T>
  [[nodiscard]] T Get(const std::string& key) const;

  template <typename T>
  [[nodiscard]] std::vector<T> GetArray(const std::string& key) const {
    const std::string bytes = GetBytes(key, ArrayType<T>());
    Require(bytes.size() % sizeof(T) == 0, key);
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  // These also refuse a number out of range. A weight's range is ±kLargestWeight.
  [[nodiscard]] double GetWithin(const std::string& key, double least, double most) const;
  [[nodiscard]] double GetWeight(const std::string& key) const {
    return GetWithin(key, -kLargestWeight, kLargestWeight);
  }
  template <typename T>
  [[nodiscard]] std::vector<T> GetWeights(const std::string& key) const {
    std::vector<T> values = GetArray<T>(key);
    for (const T value : values) Require(std::abs(value) <= kLargestWeight, key);
    return values;
  }
  // An index into something of `size` items.
  [[nodiscard]] size_t GetIndex(const std::string& key, size_t size) const;
  [[nodiscard]] bool Has(const std::string& key) const;
  [[nodiscard]] ModelReader Child(const std::string& key) const;
  // The objects of a list; none if the key is absent.
  [[nodiscard]] std::vector<ModelReader> List(const std::string& key) const;
  // Unless `valid`, refuses the file as damaged in the field `what`.
  void Require(bool valid, std::string_view what) const;
  // Refuses a `name` that only a later release has. `kind` is "classifier" or "generator".
  [[noreturn]] void FailUnknown(std::string_view kind, const std::string& name) const;

 private:
  struct File;

  static ModelReader Read(ZipReader zip, const std::string& kind);
  ModelReader(std::shared_ptr<const File> file, const nlohmann::json& object);
  [[nodiscard]] const nlohmann::json& At(const std::string& key) const;
  [[nodiscard]] std::string GetBytes(const std::string& key, const std::string& type) const;

  std::shared_ptr<const File> file_;
  const nlohmann::json* object_;
};

}  // namespace churnlab
