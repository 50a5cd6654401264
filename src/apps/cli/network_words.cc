#include "apps/cli/network_words.h"

#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/columns.h"
#include "models/bayes/formats/graphviz.h"

namespace churnlab::cli {
namespace {

std::string Extension(const std::string& path) {
  return Fold(std::filesystem::path(path).extension().string());
}

}  // namespace

bool IsExportName(const std::string& path) {
  if (Extension(path) == ".gz") Fail("A network is not written as .gz. Leave that off {}.", path);
  return IsOneOf(Extension(path),
                 {".bif", ".xmlbif", ".bifxml", ".xml", ".net", ".dot", ".gv", ".svg"});
}

std::string ExportAs(const std::string& path, const BayesianNetwork& network,
                     const Context& context) {
  const std::string extension = Extension(path);
  if (extension == ".bif" || path == "-") return network.Export(NetworkFormat::kBif);
  if (!IsExportName(path))
    Fail("Cannot tell a format from the name {}. End it with .bif, .xmlbif, .net, .dot or .svg.",
         path);
  if (extension == ".net") return network.Export(NetworkFormat::kHugin);
  if (extension == ".dot" || extension == ".gv") return ToDot(network.graph());
  if (extension != ".svg") return network.Export(NetworkFormat::kXmlBif);
  if (std::optional<std::string> svg = DrawSvg(network.graph(), context)) return std::move(*svg);
  Fail("Cannot draw {}: Graphviz's `dot` is missing, or failed. Install it, or export to .dot.",
       path);
}

std::vector<Given> SplitGiven(std::string_view option, const std::vector<std::string>& words,
                              const std::vector<std::string>& columns) {
  std::vector<Given> given;
  for (const std::string& word : words) {
    size_t equals = word.find('=');
    if (equals == std::string::npos) Fail("{} takes COLUMN=VALUE, not {}.", option, Quote(word));
    for (size_t at = equals; at != std::string::npos; at = word.find('=', at + 1)) {
      if (FindName(columns, word.substr(0, at))) equals = at;
    }
    given.push_back({word.substr(0, equals), word.substr(equals + 1)});
  }
  return given;
}

}  // namespace churnlab::cli
