#pragma once

#include <optional>
#include <string>

#include "churnlab/context.h"
#include "churnlab/results.h"

namespace churnlab {

// The target and its blanket are highlighted. An arc whose direction is open is dashed, and has no
// arrowhead.
std::string ToDot(const NetworkGraph& graph);

// An SVG document from Graphviz's `dot`; nothing if that is not installed, or fails.
std::optional<std::string> DrawSvg(const NetworkGraph& graph, const Context& context);

}  // namespace churnlab
