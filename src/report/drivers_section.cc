#include "report/drivers_section.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/graphviz.h"
#include "report/page.h"

namespace churnlab {
namespace {

constexpr size_t kMostNodes = 25;
constexpr size_t kMostDrivers = 12;

// The target, its blanket, and then the columns fewest arcs away.
NetworkGraph Nearest(NetworkGraph graph) {
  std::vector<std::string> order = {graph.target};
  const auto add = [&](const std::string& node) {
    if (order.size() < kMostNodes && std::count(order.begin(), order.end(), node) == 0)
      order.push_back(node);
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

std::string Part(std::string_view question, std::string_view how_to_read, const std::string& body) {
  return Section(question, how_to_read, body, 3);
}

std::string NetworkPart(const NetworkGraph& graph, const std::string& drawing) {
  const NetworkGraph shown = Nearest(graph);
  std::string how_to_read =
      "The solid box is the target, and the boxes with a heavy outline are its blanket. An arc "
      "joins columns that go together; it is dashed where the data leaves its direction open. An "
      "arc is not a cause: changing a column need not change who leaves.";
  if (shown.nodes.size() < graph.nodes.size()) {
    how_to_read += fmt::format(" Left out: {} far from the target or not joined to it.",
                               Counted(graph.nodes.size() - shown.nodes.size(), "column"));
  }
  std::vector<std::string> arcs;
  for (const Arc& arc : shown.arcs) arcs.push_back(arc.from + " → " + arc.to);
  return Part("How do the columns hang together?", how_to_read,
              drawing.empty() ? List(arcs) : "<figure class=\"network\">" + drawing + "</figure>");
}

std::string ImportancePart(const NetworkSummary& network, std::span<const Driver> drivers) {
  const Stability& stability = network.stability;
  std::string how_to_read =
      "A bar is the column's share of the variation in the network's predictions.";
  std::string rows = "<tr><th>Column</th><th>Importance</th>";
  if (stability.samples > 0) {
    how_to_read += fmt::format(
        " Beside it is how often the column was in the blanket when the network was learnt again, "
        "on each of {} of the customers. A low figure can mean that a similar column took its "
        "place.",
        Counted(stability.samples, "resample"));
    rows += "<th class=\"number\">Found again</th>";
  }
  for (const Driver& driver : drivers) {
    rows += fmt::format(
        "</tr>\n<tr><td>{}</td><td class=\"meter\"><span style=\"width:{:.1f}%\"></span> {}</td>",
        Html(driver.column), 70 * driver.importance / drivers.front().importance,
        Percent(driver.importance));
    if (stability.samples > 0)
      rows +=
          fmt::format("<td class=\"number\">{}</td>", Percent(stability.blanket.at(driver.column)));
  }
  if (drivers.size() < network.drivers.size())
    how_to_read += fmt::format(" These are the first {} of {}.", drivers.size(),
                               Grouped(network.drivers.size()));
  return Part("Which columns matter most?", how_to_read, "<table>" + rows + "</tr></table>");
}

std::string RatesPart(std::span<const Driver> drivers, double average) {
  std::string figures;
  for (const Driver& driver : drivers) {
    figures += fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", Html(driver.column),
                           RatesChart(driver, average));
  }
  return Part(
      "Who leaves most often?",
      fmt::format("A bar is the share of a level's customers who left, with their number in "
                  "brackets. The dashes mark the average, {}.",
                  Percent(average)),
      "<div class=\"columns\">\n" + figures + "</div>");
}

std::string SegmentsPart(const std::vector<Segment>& segments) {
  std::string rows;
  for (const Segment& segment : segments) {
    rows += fmt::format(
        "<tr><td>{}</td><td class=\"number\">{}</td><td class=\"number\"><b>{}</b></td></tr>\n",
        Html(segment.description), Grouped(segment.rows), Percent(segment.Rate()));
  }
  if (segments.empty()) return "";
  return Part(
      "Which segments are the riskiest?",
      "They may overlap. They were picked for their high rates in this table, so expect "
      "somewhat lower ones next time.",
      R"(<table><tr><th>Customers whose</th><th class="number">Number</th><th class="number">Left</th></tr>)" +
          rows + "</table>");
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

std::string DriversSection(const AnalysisSummary& analysis, const std::string& drawing) {
  const NetworkSummary& network = analysis.network;
  std::string html = fmt::format("<h2>What drives churn</h2>\n<p>{} {}</p>\n",
                                 Html(DescribeDrivers(network)), Html(CompareBlanket(analysis)));
  if (network.drivers.empty()) return html;
  const auto drivers =
      std::span(network.drivers).first(std::min(kMostDrivers, network.drivers.size()));
  return html + NetworkPart(network.graph, drawing) + ImportancePart(network, drivers) +
         RatesPart(drivers, Segment{"", network.table.labelled, network.table.positives}.Rate()) +
         SegmentsPart(network.segments);
}

}  // namespace churnlab
