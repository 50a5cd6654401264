#include "jobs/network_export.h"

#include <filesystem>

#include "base/fail.h"
#include "jobs/shared_options.h"
#include "models/bayes/formats/graphviz.h"

namespace churnlab {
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

JobRunner NetworkExportJob(OptionList options) {
  const auto load = AddNetworkFile(options);
  AddFile(options, "The file to write: .bif, .xmlbif, .net, .dot or .svg");
  return [load](Workspace& workspace) -> JobResult {
    const std::string& path = workspace.settings().output;
    workspace.ExpectFile("document", path);
    const BayesianNetwork network = load(workspace);
    return {.summary = network.graph(), .document = ExportAs(path, network, workspace.context())};
  };
}

}  // namespace churnlab
