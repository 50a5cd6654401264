#include "base/store/model_file.h"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/fail.h"
#include "base/store/zip.h"
#include "base/text.h"

namespace churnlab {
namespace {

using nlohmann::json;

constexpr const char* kManifest = "manifest.json";
constexpr const char* kWhat = "churnlab model";

std::string ArrayName(size_t index) { return fmt::format("arrays/{}.bin", index); }

// get() alone converts silently, such as 2^32 or 1e300 to an int.
template <typename T>
bool Holds(const json& field) {
  if constexpr (std::is_same_v<T, bool>) {
    return field.is_boolean();
  } else if constexpr (std::is_integral_v<T>) {
    return field.is_number_unsigned()
               ? std::in_range<T>(field.get<uint64_t>())
               : field.is_number_integer() && std::in_range<T>(field.get<int64_t>());
  } else if constexpr (std::is_floating_point_v<T>) {
    return field.is_number();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return field.is_string();
  } else {
    return field.is_array() &&
           std::all_of(field.begin(), field.end(), Holds<typename T::value_type>);
  }
}

}  // namespace

template <typename T>
void ModelWriter::Put(const std::string& key, const T& value) {
  (*object_)[key] = value;
}

void ModelWriter::PutBytes(const std::string& key, const std::string& type,
                           std::string_view bytes) {
  (*object_)[key] = {
      {"array", ArrayName(arrays_->size())}, {"type", type}, {"bytes", bytes.size()}};
  arrays_->emplace_back(bytes);
}

ModelWriter ModelWriter::Child(const std::string& key) {
  return {(*object_)[key] = json::object(), *arrays_};
}

ModelWriter ModelWriter::Append(const std::string& key) {
  return {(*object_)[key].emplace_back(json::object()), *arrays_};
}

std::string ModelWriter::Pack(const std::string& kind,
                              const std::function<void(ModelWriter)>& save) {
  json manifest = {
      {"format_version", kModelFormatVersion}, {"kind", kind}, {"written_by", CHURNLAB_VERSION}};
  std::vector<std::string> arrays;
  save(ModelWriter(manifest, arrays));
  // Stored, not deflated, so that no model of ours can pass the limit on expansion.
  ZipWriter zip;
  zip.Add(kManifest, manifest.dump(1, ' ', false, json::error_handler_t::replace),
          ZipWriter::Packing::kStored);
  for (size_t i = 0; i < arrays.size(); ++i) {
    zip.Add(ArrayName(i), std::move(arrays[i]), ZipWriter::Packing::kStored);
  }
  return zip.Finish();
}

struct ModelReader::File {
  ZipReader zip;
  json manifest;
};

ModelReader::ModelReader(std::shared_ptr<const File> file, const json& object)
    : file_(std::move(file)), object_(&object) {}

std::optional<std::string> ModelReader::KindOf(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
    return std::nullopt;
  try {
    const json manifest = json::parse(ZipReader(path, kWhat).ReadAll(kManifest));
    if (manifest.contains("format_version")) return manifest.at("kind").get<std::string>();
  } catch (const InputError&) {
  } catch (const json::exception&) {
  }
  return std::nullopt;
}

ModelReader ModelReader::Open(const std::string& path, const std::string& kind) {
  return Read(ZipReader(path, kWhat), kind);
}

ModelReader ModelReader::Unpack(std::string bytes, const std::string& kind) {
  return Read(ZipReader("The model in memory", kWhat, std::move(bytes)), kind);
}

ModelReader ModelReader::Read(ZipReader zip, const std::string& kind) {
  const std::string path = zip.path();
  if (!zip.Has(kManifest)) Fail("{} is not a churnlab model: it has no {}.", path, kManifest);
  json manifest = json::parse(zip.ReadAll(kManifest), nullptr, /*allow_exceptions=*/false);
  const auto file = std::make_shared<const File>(File{std::move(zip), std::move(manifest)});
  ModelReader root(file, file->manifest);
  const int version = root.Get<int>("format_version");
  if (version > kModelFormatVersion) {
    Fail("{} has model format version {}, and this churnlab reads up to version {}. Upgrade it.",
         path, version, kModelFormatVersion);
  }
  root.Require(version >= 1, "format_version");
  if (const auto found = root.Get<std::string>("kind"); found != kind) {
    Fail(
        "{} is a {} model, and this command needs a {} model. `train` makes a churn model, "
        "`lifetime` a lifetime model, `synth fit` a generator and `network learn` a network.",
        path, Printable(found), kind);
  }
  return root;
}

const json& ModelReader::At(const std::string& key) const {
  Require(Has(key), key);
  return object_->at(key);
}

template <typename T>
T ModelReader::Get(const std::string& key) const {
  const json& field = At(key);
  Require(Holds<T>(field), key);
  return field.get<T>();
}

double ModelReader::GetWithin(const std::string& key, double least, double most) const {
  const auto value = Get<double>(key);
  Require(value >= least && value <= most, key);
  return value;
}

size_t ModelReader::GetIndex(const std::string& key, size_t size) const {
  const int index = Get<int>(key);
  Require(index >= 0 && static_cast<size_t>(index) < size, key);
  return index;
}

bool ModelReader::Has(const std::string& key) const { return object_->contains(key); }

ModelReader ModelReader::Child(const std::string& key) const { return {file_, At(key)}; }

std::vector<ModelReader> ModelReader::List(const std::string& key) const {
  std::vector<ModelReader> items;
  if (!Has(key)) return items;
  Require(At(key).is_array(), key);
  for (const json& item : At(key)) items.push_back({file_, item});
  return items;
}

std::string ModelReader::GetBytes(const std::string& key, const std::string& type) const {
  const ModelReader array = Child(key);
  const auto name = array.Get<std::string>("array");
  Require(
      array.Get<std::string>("type") == type && array.At("bytes") == file_->zip.Open(name).size(),
      key);
  return file_->zip.ReadAll(name);
}

void ModelReader::Require(bool valid, std::string_view what) const {
  if (valid) return;
  Fail("{} is damaged: {} is absent or invalid. Copy or train the model again.", file_->zip.path(),
       Quote(what));
}

void ModelReader::FailUnknown(std::string_view kind, const std::string& name) const {
  Fail("{} needs the {} {}, which churnlab " CHURNLAB_VERSION " lacks. Upgrade it.",
       file_->zip.path(), kind, Quote(name));
}

template void ModelWriter::Put(const std::string&, const bool&);
template void ModelWriter::Put(const std::string&, const uint64_t&);
template void ModelWriter::Put(const std::string&, const int&);
template void ModelWriter::Put(const std::string&, const double&);
template void ModelWriter::Put(const std::string&, const std::string&);
template void ModelWriter::Put(const std::string&, const std::vector<int>&);
template void ModelWriter::Put(const std::string&, const std::vector<std::string>&);
template bool ModelReader::Get(const std::string&) const;
template uint64_t ModelReader::Get(const std::string&) const;
template int ModelReader::Get(const std::string&) const;
template double ModelReader::Get(const std::string&) const;
template std::string ModelReader::Get(const std::string&) const;
template std::vector<int> ModelReader::Get(const std::string&) const;
template std::vector<std::string> ModelReader::Get(const std::string&) const;

}  // namespace churnlab
