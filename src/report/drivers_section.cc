#include "report/drivers_section.h"

#include <fmt/format.h>

#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "jobs/exploration.h"
#include "models/bayes/formats/graphviz.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/html.h"
#include "report/live_parts.h"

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
  // Leaving comes last, so an arrow from it would mislead.
  std::ranges::copy_if(graph.arcs, std::back_inserter(graph.undirected),
                       [&](const Arc& arc) { return arc.from == graph.target; });
  return graph;
}

std::string NetworkPart(const NetworkGraph& graph, const std::string& drawing) {
  const NetworkGraph shown = Nearest(graph);
  std::string how_to_read =
      "The solid box is leaving, and those with a heavy outline are its drivers. A line joins "
      "columns that go together. It has no arrowhead where the data leaves its direction open, or "
      "where it would point away from leaving. A line is not a cause.";
  if (shown.nodes.size() < graph.nodes.size()) {
    how_to_read += fmt::format(" Left out: {} far from the target or not joined to it.",
                               Counted(graph.nodes.size() - shown.nodes.size(), "column"));
  }
  std::vector<std::string> arcs;
  for (const Arc& arc : shown.arcs)
    arcs.push_back(arc.from + (std::ranges::count(shown.undirected, arc) > 0 ? " — " : " → ") +
                   arc.to);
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
                 "<div id=\"segments\">" + HtmlTable(rows, "lrr") + "</div>");
}

std::string WhyNoDriver(const NetworkGraph& graph, const std::string& column) {
  std::vector<std::string> kin;
  for (const Arc& arc : graph.arcs) {
    const std::string& other = arc.from == column ? arc.to : arc.from;
    if ((arc.from == column || arc.to == column) && std::ranges::count(graph.blanket, other) > 0)
      kin.push_back(other);
  }
  if (kin.empty())
    return "It matters for some customers, or in detail that the network's few ranges miss.";
  return fmt::format("It goes with {}, so the network does without it.", Listed(kin, 2));
}

// The two come from different models, so they can differ.
std::string ReasonsBesideDrivers(const AnalysisSummary& analysis, std::span<const Driver> drivers) {
  constexpr double kNotable = 0.1;
  if (!analysis.exploration) return "";
  const std::map<std::string, size_t>& reasons = analysis.exploration->list.first_reasons;
  size_t listed = 0;
  for (const auto& [column, count] : reasons) listed += count;
  if (listed < kFewestCustomers) return "";
  const auto share = [&](const std::string& column) {
    return reasons.contains(column)
               ? static_cast<double>(reasons.at(column)) / static_cast<double>(listed)
               : 0;
  };
  std::multimap<double, std::vector<std::string>, std::greater<>> lines;
  const auto add = [&](const std::string& column, std::optional<double> importance,
                       const std::string& remark) {
    lines.insert({std::max(importance.value_or(0), share(column)),
                  {Shorten(Printable(column), 120) + '\n' + remark,
                   importance ? Percent(*importance) : "No", Percent(share(column))}});
  };
  for (const Driver& driver : analysis.network.drivers) {
    const double own = share(driver.column);
    if (&driver >= drivers.data() + drivers.size() && own < kNotable / 2) continue;
    add(driver.column, driver.importance,
        driver.importance >= kNotable && own < driver.importance / 3
            ? "It parts leavers from stayers, but on the list another column usually weighs more."
        : own >= kNotable && driver.importance < own / 3
            ? "It weighs most among the riskiest, and less among all customers."
            : "");
  }
  for (const auto& [column, count] : reasons) {
    if (share(column) >= kNotable / 2 &&
        std::ranges::count(analysis.network.graph.blanket, column) == 0)
      add(column, std::nullopt, WhyNoDriver(analysis.network.graph, column));
  }
  TextRows rows = {{"Column", "Driver", "First reason"}};
  for (auto& [weight, line] : lines) rows.push_back(std::move(line));
  return Section(
      "Are the drivers also the reasons to call?",
      "A driver's figure is its weight in the network, over all customers. The last column is the "
      "share of the call list for whom that column raises the risk most, by the churn model.",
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
  if (network.drivers.empty()) return Paragraph(DescribeDrivers(network));
  const auto drivers =
      std::span(network.drivers).first(std::min(kMostDrivers, network.drivers.size()));
  return Paragraph(
             "These columns go with leaving. That does not make them causes: changing one need not "
             "change who leaves.") +
         Pair(ImportancePart(network, drivers) + ReasonsBesideDrivers(analysis, drivers)) +
         SegmentsPart(network.segments) +
         RatesPart(drivers, Segment{"", network.table.labelled, network.table.positives}.Rate()) +
         NetworkPart(network.graph, drawing) + WhatIfPart(analysis, Nearest(network.graph).nodes);
}

}  // namespace churnlab
