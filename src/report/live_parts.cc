#include "report/live_parts.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/campaign/money.h"
#include "base/limits.h"
#include "base/remedy.h"
#include "base/text.h"
#include "jobs/exploration.h"
#include "report/campaign_findings.h"
#include "report/html.h"

namespace churnlab {
namespace {

using PageData = nlohmann::json;

// With these, and the caps on other lists, the report stays under 1.5 MB.
constexpr size_t kMostNetworkBytes = 400'000;
constexpr size_t kMostStakes = 20'000;
constexpr size_t kMostCustomerBytes = 350'000;

// Without a "<", no text can end the element. It is data, and is never run.
std::string DataElement(const PageData& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, PageData::error_handler_t::replace))
    c == '<' ? text += "\\u003c" : text += c;
  return R"(<script type="application/json">)" + text + "</script>\n";
}

std::string HiddenUntilLive(std::string_view id, std::string_view question,
                            std::string_view how_to_read, const std::string& data) {
  return fmt::format("<section id=\"{}\" hidden><h3>{}</h3>\n{}{}</section>\n", id, Html(question),
                     Paragraph(how_to_read, "how"), data);
}

std::string ShortName(const std::string& text) { return Shorten(Printable(text), 80); }

double ToTenDigits(double value) { return nlohmann::json::parse(fmt::format("{:.10g}", value)); }

// The shown nodes and their ancestors, which is all that exact answers need.
PageData NetworkData(const AnalysisSummary& analysis, const std::vector<std::string>& shown) {
  const Exploration& exploration = *analysis.exploration;
  const std::vector<std::string> names = exploration.network.Names();
  const std::vector<Driver>& drivers = analysis.network.drivers;
  NodeList asked;
  for (const std::string& name : shown)
    asked.push_back(std::ranges::find(names, name) - names.begin());
  const NodeList needed = exploration.network.Graph().Ancestry(asked);
  constexpr size_t kMostUnfolded = 9;
  PageData data = {{"leaving", exploration.leaving},
                   {"leading", std::min(drivers.size() + 1, kMostUnfolded)}};
  for (Node& node : exploration.network.Select(needed).nodes) {
    for (double& share : node.table.rows) share = ToTenDigits(share);
    data["nodes"].push_back({{"size", node.states()},
                             {"parents", node.parents},
                             {"settings", node.table.settings},
                             {"rows", node.table.rows}});
  }
  for (const size_t node : asked) {
    const Variable& variable = exploration.network.nodes[node].variable;
    PageData levels = PageData::array();
    for (size_t state = 0; state < variable.states.size(); ++state)
      levels.push_back(exploration.is_common[node][state]
                           ? PageData(ShortName(variable.states[state]))
                           : PageData());
    data["shown"].push_back(
        {{"node", std::ranges::find(needed, node) - needed.begin()},
         {"name", ShortName(variable.name)},
         {"levels", levels},
         {"place",
          node == asked.front()
              ? -1
              : std::ranges::find(drivers, variable.name, &Driver::column) - drivers.begin()}});
  }
  return data;
}

std::vector<double> MeansOfSteps(std::span<const double> stakes, size_t step) {
  std::vector<double> means;
  for (size_t first = 0; first < stakes.size(); first += step) {
    // A short last step reaches back, so that each is the mean of as many customers.
    const auto some = stakes.first(std::min(first + step, stakes.size()));
    const auto own = some.last(std::min(step, some.size()));
    means.push_back(ToTenDigits(std::accumulate(own.begin(), own.end(), 0.0) /
                                static_cast<double>(own.size())));
  }
  return means;
}

std::string NumberCell(double key, const std::string& text) {
  return fmt::format(R"(<td class="number" data-key="{}">{}</td>)", key, text);
}

std::string CustomerRow(const ListPreview::Customer& customer, bool shows_id, bool hidden) {
  const std::string id =
      Html(shows_id ? ShortName(customer.id) : fmt::format("Number {}", customer.rank));
  std::vector<std::string> notes;
  if (customer.is_control) notes.emplace_back("Control group: do not contact");
  if (!customer.offer.empty()) notes.push_back("Offer: " + ShortName(customer.offer));
  for (const std::string& reason : customer.reasons) notes.push_back(Shorten(reason, 200));
  return fmt::format(
      R"(<tr data-segments="{}" data-reason="{}"{}><td class="word" data-key="{}">{}</td><td data-key="{}">{}</td>{}{}{}</tr>)"
      "\n",
      customer.segments, Html(ShortName(customer.reason_column)), hidden ? " hidden" : "",
      customer.rank, customer.rank, id,
      notes.empty() ? id
                    : fmt::format("<details><summary>{}<small>{}</small></summary>{}</details>", id,
                                  Html(notes.front()), List(notes)),
      NumberCell(customer.risk, Percent(customer.risk)),
      std::isnan(customer.uplift) ? "" : NumberCell(customer.uplift, Percent(customer.uplift)),
      std::isnan(customer.gain) ? "" : NumberCell(customer.gain, Amount(customer.gain)));
}

}  // namespace

std::string WhatIfPart(const AnalysisSummary& analysis, std::vector<std::string> drawn) {
  if (!analysis.exploration) return "";
  for (; drawn.size() > 1; drawn.pop_back()) {
    const std::string data = DataElement(NetworkData(analysis, drawn));
    if (data.size() > kMostNetworkBytes) continue;
    return HiddenUntilLive(
        "what-if", "What if a customer had these levels?",
        "Click a level to look only at customers who have it, and again to let "
        "it go. The figures are the network's, as churnlab network query gives them. "
        "They describe such customers, and not what a change would do to them.",
        data);
  }
  return "";
}

std::string PlannerPart(const CampaignSummary& campaign, const Exploration& exploration) {
  const std::vector<double>& stakes = exploration.list.stakes;
  if (stakes.empty()) return "";
  const MoneyOptions& terms = campaign.terms;
  const bool valued = !terms.value.empty();
  const size_t step = std::max(exploration.shows_customers ? 1 : kFewestCustomers,
                               (stakes.size() + kMostStakes - 1) / kMostStakes);
  const size_t listed = campaign.contacts + campaign.controls;
  // Those of Verbraken et al. (2013), as examples.
  constexpr double kWorth = 200;
  constexpr double kCost = 10;
  const double cost = valued ? terms.cost.value_or(0) : kCost;
  const double control = exploration.list.control;
  const std::optional<size_t> top = exploration.list.top;
  const auto longest = static_cast<double>(top.value_or(listed));
  const double affordable = longest - std::round(control * longest);
  const PageData none;
  const PageData own = {{"contacts", campaign.contacts},
                        {"controls", campaign.controls},
                        {"profit", campaign.expected_gain.value}};
  const PageData data = {
      {"stakes", MeansOfSteps(stakes, step)},
      {"step", step},
      {"customers", stakes.size()},
      {"control", control},
      {"freeCap", top.value_or(terms.cost ? stakes.size() : listed)},
      {"rate",
       ToTenDigits(100 * (campaign.by_uplift ? 1 : terms.save_rate.value_or(kUsualSaveRate)))},
      {"cost", cost},
      {"budget", cost > 0 && (top || !valued) ? PageData(ToTenDigits(cost * affordable)) : none},
      {"worth", valued ? none : PageData(kWorth)},
      {"byUplift", campaign.by_uplift},
      {"span", valued ? OverWhatTime(terms) : ", counting each kept customer's worth once"},
      {"own", valued && (step > 1 || control > 0) ? own : none}};
  return HiddenUntilLive(
      "planner", "What if the terms were different?",
      Message("{}The list holds those whose expected gain is above the cost, best first, as far as "
              "the budget goes. The files do not change: pass your terms to churnlab score.",
              valued ? ""
                     : "No money was given, so the worth and the cost start as examples. Put in "
                       "your own. "),
      DataElement(data));
}

std::string CustomersPart(const AnalysisSummary& analysis) {
  constexpr size_t kFirstRows = 10;
  const Exploration* exploration = analysis.exploration.get();
  if (exploration == nullptr || !exploration->shows_customers ||
      exploration->list.customers.empty())
    return "";
  std::string rows;
  size_t count = 0;
  for (const ListPreview::Customer& customer : exploration->list.customers) {
    if (rows.size() < kMostCustomerBytes)
      rows += CustomerRow(customer, exploration->shows_ids, count++ >= kFirstRows);
  }
  PageData segments = PageData::array();
  for (const Segment& segment : analysis.network.segments) {
    const bool is_known = (exploration->known_segments >> segments.size() & 1) != 0;
    segments.push_back(is_known ? PageData(Shorten(Printable(segment.description), 300))
                                : PageData());
  }
  const ListPreview::Customer& first = exploration->list.customers.front();
  return Section(
      "Who is at the top of the list?",
      Message("The first {}. Open one to see what raises their risk. [[no-customers]] leaves them "
              "out of this page.",
              Counted(count, "customer")),
      fmt::format(
          R"(<div id="customers">{}<table><thead><tr><th>Rank</th><th>Customer</th><th class="number">Risk</th>{}{}</tr></thead><tbody>)"
          "\n{}</tbody></table></div>\n",
          DataElement({{"segments", segments}}),
          std::isnan(first.uplift) ? "" : R"(<th class="number">Uplift</th>)",
          std::isnan(first.gain) ? "" : R"(<th class="number">Expected gain</th>)", rows));
}

}  // namespace churnlab
