#include "report/drivers_section.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "models/bayes/formats/graphviz.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/html.h"

namespace churnlab {
namespace {

constexpr size_t kMostNodes = 25;
constexpr size_t kMostDrivers = 12;

// The target, its blanket, and then the columns fewest arcs away.
NetworkGraph Nearest(NetworkGraph graph) {
  std::vector<std::string> order = {graph.target};
  const auto add = [&](const std::string& node) {
    if (order.size() < kMostNodes && std::ranges::count(order, node) == 0) order.push_back(node);
  };
  for (const std::string& member : graph.blanket) add(member);
  for (size_t next = 0; next < order.size();) {
    const std::string reached = order[next++];
    for (const Arc& arc : graph.arcs) {
      if (arc.from == reached) add(arc.to);
      if (arc.to == reached) add(arc.from);
    }
  }
  const std::set kept(order.begin(), order.end());
  std::erase_if(graph.arcs,
                [&](const Arc& arc) { return !kept.contains(arc.from) || !kept.contains(arc.to); });
  graph.nodes = std::move(order);
  return graph;
}

std::string NetworkPart(const NetworkGraph& graph, const std::string& drawing) {
  const NetworkGraph shown = Nearest(graph);
  std::string how_to_read =
      "The solid box is the target, and the boxes with a heavy outline are its blanket. An arc "
      "joins columns that go together; it is dashed where the data leaves its direction open. An "
      "arc is not a cause.";
  if (shown.nodes.size() < graph.nodes.size()) {
    how_to_read += fmt::format(" Left out: {} far from the target or not joined to it.",
                               Counted(graph.nodes.size() - shown.nodes.size(), "column"));
  }
  std::vector<std::string> arcs;
  for (const Arc& arc : shown.arcs) arcs.push_back(arc.from + " → " + arc.to);
  return Section(
      "How do the columns hang together?", how_to_read,
      drawing.empty() ? List(arcs) : "<figure class=\"network\">" + drawing + "</figure>");
}

std::string ImportancePart(const NetworkSummary& network, std::span<const Driver> drivers) {
  const Stability& stability = network.bootstrap;
  std::string how_to_read =
      "A bar is the column's share of the variation in the network's predictions.";
  if (stability.samples > 0) {
    how_to_read += fmt::format(
        " In brackets is how often it was found again, in {} of the customers; a low figure can "
        "mean that a similar column took its place.",
        Counted(stability.samples, "resample"));
  }
  std::vector<Bar> bars;
  for (const Driver& driver : drivers) {
    bars.push_back({driver.column, driver.importance, Percent(driver.importance)});
    if (stability.samples > 0)
      bars.back().text += fmt::format(" ({})", Percent(stability.blanket.at(driver.column)));
  }
  if (drivers.size() < network.drivers.size())
    how_to_read += fmt::format(" These are the first {} of {}.", drivers.size(),
                               Grouped(network.drivers.size()));
  return Section("Which columns matter most?", how_to_read,
                 Figure(BarChart(bars, "Importance by column")));
}

std::string RatesPart(std::span<const Driver> drivers, double average) {
  std::string figures;
  for (const Driver& driver : drivers)
    figures += Figure(RatesChart(driver, average), driver.column);
  return Section(
      "Who leaves most often?",
      fmt::format(
          "A bar is the share of those customers who left. The upright line marks the average, {}.",
          Percent(average)),
      Columns(figures));
}

std::string SegmentsPart(const std::vector<Segment>& segments) {
  if (segments.empty()) return "";
  TextRows rows = {{"Customers whose", "Number", "Left"}};
  for (const Segment& segment : segments)
    rows.push_back(
        {Printable(segment.description), Grouped(segment.rows), Percent(segment.Rate())});
  return Section("Which segments are the riskiest?",
                 "They may overlap. They were picked for their high rates in this table, so expect "
                 "somewhat lower ones next time.",
                 HtmlTable(rows, "lrr"));
}

}  // namespace

std::string DrawForPage(const NetworkGraph& graph, Context& context) {
  if (graph.blanket.empty()) return "";
  if (const std::optional<std::string> svg = DrawSvg(Nearest(graph), context)) {
    // Inline SVG needs no namespaces, and the page then names no address.
    const size_t start = svg->find("<svg");
    return svg->substr(start, svg->find(" xmlns", start) - start) +
           R"( role="img" aria-label="The network around the target")" +
           svg->substr(svg->find('>', start));
  }
  context.Warn(
      "The report lists the network's arcs and does not draw them: install Graphviz's `dot`.");
  return "";
}

std::string DriversChapter(const AnalysisSummary& analysis, const std::string& drawing) {
  const NetworkSummary& network = analysis.network;
  if (network.drivers.empty())
    return Paragraph(DescribeDrivers(network) + ' ' + CompareBlanket(analysis));
  const auto drivers =
      std::span(network.drivers).first(std::min(kMostDrivers, network.drivers.size()));
  return Paragraph(
             "These columns go with leaving. That does not make them causes: changing one need not "
             "change who leaves.") +
         Pair(ImportancePart(network, drivers) + SegmentsPart(network.segments)) +
         RatesPart(drivers, Segment{"", network.table.labelled, network.table.positives}.Rate()) +
         NetworkPart(network.graph, drawing) +
         Paragraph(DescribeDrivers(network) + ' ' + CompareBlanket(analysis), "how");
}

}  // namespace churnlab
