#include "report/log_findings.h"

#include <fmt/format.h>

#include "base/text.h"

namespace churnlab {

std::string DescribeLogs(const LogSummary& log) {
  return fmt::format("{} on {}, in {}.", Counted(log.customers, "customer"),
                     log.as_of.size() == 1 ? log.as_of.front()
                                           : fmt::format("{} dates from {} to {}", log.as_of.size(),
                                                         log.as_of.front(), log.as_of.back()),
                     Counted(log.rows, "row"));
}

Finding WhoHasLeft(const LogSummary& log) {
  std::string text =
      fmt::format("A customer has left if {} within {} of a date",
                  log.exit_column.empty() ? "they have no " + log.event
                                          : Quote(log.exit_column) + " says that they did",
                  log.horizon);
  if (log.leavers > 0) {
    text += fmt::format("; of the {} who left so, {} ({}) came back later", Grouped(log.leavers),
                        Grouped(log.returned), Percent(log.returned, log.leavers));
  }
  return {"Leaving", text + '.'};
}

std::vector<Finding> AgainstBaselines(const LogSummary& log) {
  if (!log.baselines) return {};
  const Baselines& found = *log.baselines;
  const auto compare = [&](std::optional<Estimate> RankingAuc::*auc) -> std::string {
    const auto value = [&](const RankingAuc& ranking) {
      return (ranking.*auc).value_or(Estimate()).value;
    };
    return fmt::format("{:.3f}, against {:.3f} for recency alone and {:.3f} for BG/NBD",
                       value(found.model), value(found.recency), value(found.bg_nbd));
  };
  if (!found.model.auc) return {};
  std::string text = fmt::format("The {}model's AUC is {}.", found.replaces_model ? "full " : "",
                                 compare(&RankingAuc::auc));
  if (found.model.active_auc && found.active_rows < found.rows)
    text += fmt::format(" Among the recently active it is {}.", compare(&RankingAuc::active_auc));
  if (!found.winner.empty()) {
    text += fmt::format(" {} did best{}.", found.winner == "recency" ? "Recency" : "BG/NBD",
                        found.replaces_model ? ", so it is used in the model's place" : "");
  }
  return {{"Baselines", text}};
}

TextRows BaselineRows(const LogSummary& log) {
  if (!log.baselines || !log.baselines->recency.auc) return {};
  const auto cell = [](const std::optional<Estimate>& auc) {
    return auc ? fmt::format("{:.3f} ({:.3f} to {:.3f})", auc->value, auc->low, auc->high) : "";
  };
  TextRows rows = {{"AUC", "All customers", "Recently active"}};
  const Baselines& found = *log.baselines;
  for (const auto& [name, ranking] : {std::pair("Full model", found.model),
                                      {"Recency alone", found.recency},
                                      {"BG/NBD", found.bg_nbd}}) {
    if (ranking.auc) rows.push_back({name, cell(ranking.auc), cell(ranking.active_auc)});
  }
  return rows;
}

}  // namespace churnlab
