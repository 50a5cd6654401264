#include "report/campaign_findings.h"

#include <fmt/format.h>

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"
#include "churnlab/lifetime_model.h"
#include "data/table/cell_format.h"
#include "report/log_findings.h"

namespace churnlab {
namespace {

using Level = ColumnDrift::Level;
using Rule = CampaignSummary::Rule;

std::string Range(const Estimate& money) { return Amount(money.low) + " to " + Amount(money.high); }

const char* Basis(const MoneyOptions& terms) { return terms.measured ? "measured" : "assumed"; }

std::string WhoIsListed(const CampaignSummary& campaign) {
  const bool valued = !campaign.terms.value.empty();
  if (campaign.by_uplift && campaign.rule != Rule::kGain)
    return valued ? "those for whom a contact keeps the most value"
                  : "those whose risk a contact lowers most";
  switch (campaign.rule) {
    case Rule::kGain:
      return campaign.capped ? "the best of those whom it pays to contact"
                             : "all those whom it pays to contact";
    case Rule::kTop:
      return valued ? "those with the most value at risk" : "the riskiest";
    case Rule::kTenth:
      return valued ? "the tenth with the most value at risk" : "the riskiest tenth";
    case Rule::kCutoff:
      break;
  }
  return fmt::format("those with a risk of {} or more, as the top tenth had at training",
                     Percent(campaign.cutoff));
}

Finding Earns(const CampaignSummary& campaign) {
  const MoneyOptions& terms = campaign.terms;
  if (terms.value.empty() && campaign.by_uplift)
    return {"Earnings", Message("By the measured uplift, that should save about {}. [[value]] and "
                                "[[cost]] show what it earns.",
                                Counted(std::llround(campaign.expected_saved), "customer"))};
  if (terms.value.empty())
    return {"Earnings", Message("No money was weighed: [[value]], [[cost]] and [[save-rate]] show "
                                "what the list earns.")};
  const std::string saves =
      (campaign.by_uplift ? "has the uplift that was measured in the past campaign"
                          : fmt::format("keeps {} of leavers ({})",
                                        Percent(terms.save_rate.value_or(0)), Basis(terms))) +
      OverWhatTime(terms);
  if (campaign.contacts == 0)
    return {"Earnings", fmt::format("That is if a contact costs {} and {}.",
                                    Amount(terms.cost.value_or(0)), saves)};
  if (!terms.cost)
    return {"Earnings", fmt::format("That should keep {} before costs, if a contact {}.",
                                    Amount(campaign.expected_gain.value), saves)};
  return {"Earnings",
          fmt::format("That should earn {} after costs, if a contact costs {} and {}.",
                      Amount(campaign.expected_gain.value), Amount(*terms.cost), saves)};
}

Finding DriftFinding(const Drift& drift) {
  if (const std::vector<std::string> drifted = drift.At(Level::kDrifted); !drifted.empty()) {
    return {"Drift",
            fmt::format("{} {} changed since training, so the scores may mislead.",
                        Listed(drifted, 3), drifted.size() == 1 ? "has" : "have"),
            true};
  }
  if (const std::vector<std::string> watched = drift.At(Level::kWatch); !watched.empty())
    return {"Drift",
            fmt::format("These customers differ a little from those at training: watch {}.",
                        Listed(watched, 3))};
  return {"Drift", "These customers show no clear drift from those that the model learnt from."};
}

Finding AgainstTraining(const Evaluation& evaluation) {
  if (evaluation.untreated && evaluation.untreated->control_weight == 0) {
    return {"Skill", fmt::format("The AUC is {:.3f} without the riskiest, who were all contacted. "
                                 "It cannot be set beside the {:.3f} at "
                                 "training: that takes a control group.",
                                 evaluation.metrics.auc.value, evaluation.training.auc.value)};
  }
  const bool worse = evaluation.auc_change < 0;
  return {"Skill",
          fmt::format("The model ranks customers {} at training: AUC {:.3f}, against {:.3f}.{}",
                      worse                       ? "clearly worse than"
                      : evaluation.auc_change > 0 ? "better than"
                                                  : "about as well as",
                      evaluation.metrics.auc.value, evaluation.training.auc.value,
                      !worse ? ""
                      : evaluation.untreated
                          ? " Train it again."
                          : Message(" Train it again; or, if some were contacted, pass [[list]].")),
          worse};
}

}  // namespace

std::vector<Finding> Findings(const CampaignSummary& campaign, const std::string& table) {
  const size_t remaining = campaign.Remaining();
  if (remaining == 0)
    return {
        {"At risk", fmt::format("Every customer in {} has already left.", FileName(table)), true}};
  std::string contact =
      fmt::format("Contact {}: {}.", Counted(campaign.contacts, "customer"), WhoIsListed(campaign));
  if (campaign.controls > 0)
    contact += fmt::format(" Hold back {} more as a control.", Grouped(campaign.controls));
  if (campaign.control_power)
    contact += fmt::format(" It has a chance of {} of showing the effect.",
                           Percent(*campaign.control_power));
  if (campaign.without_uplift > 0)
    contact +=
        fmt::format(" Leave alone the {} whom a contact would not keep, or would drive away.",
                    Grouped(campaign.without_uplift));
  if (campaign.contacts + campaign.controls == 0 && campaign.rule == Rule::kGain &&
      !campaign.capped)
    contact = "It pays to contact nobody: no customer's expected gain is above the cost.";
  return {
      {"At risk", fmt::format("Of {} in {}{}, about {} ({}) are expected to leave.",
                              Counted(remaining, "customer"), FileName(table),
                              campaign.left > 0 ? " who have not left" : "",
                              Grouped(std::llround(campaign.expected_leavers)),
                              Percent(campaign.expected_leavers / static_cast<double>(remaining)))},
      {"Call list", contact},
      Earns(campaign)};
}

std::vector<Finding> Findings(const ScoringSummary& scoring) {
  std::vector<Finding> findings = Findings(scoring.campaign, scoring.name);
  if (scoring.log && scoring.campaign.left > 0) {
    findings.front().text += Message(
        " Another {} count as having left already, and are not called{}.",
        Grouped(scoring.campaign.left),
        scoring.log->exit_column.empty() ? Message("; [[call-lapsed]] calls those who only lapsed")
                                         : "");
  }
  if (!scoring.drift.columns.empty() || !scoring.log)
    findings.push_back(DriftFinding(scoring.drift));
  return findings;
}

std::vector<Finding> Findings(const Evaluation& evaluation) {
  const Metrics& metrics = evaluation.metrics;
  std::vector<Finding> findings = {
      AgainstTraining(evaluation),
      {"Track record", DescribeSkill(metrics)},
      {"Calibration",
       fmt::format("The mean predicted risk was {:.1f}%, and {:.1f}% left.{}",
                   100 * metrics.mean_risk, 100 * metrics.ChurnRate(),
                   evaluation.rate_change == 0
                       ? ""
                       : fmt::format(" The risks are clearly too {}: train the model again.",
                                     evaluation.rate_change > 0 ? "low" : "high")),
       evaluation.rate_change != 0},
      DriftFinding(evaluation.drift)};
  if (const auto& counts = evaluation.untreated) {
    findings.push_back(
        {"Untreated",
         fmt::format("The {} who had an offer are left out, since it may have changed them.{}",
                     Grouped(counts->contacted),
                     counts->control_weight > 1
                         ? fmt::format(" Each control counts {:.3g} times, to stand for them.",
                                       counts->control_weight)
                         : "")});
  }
  if (evaluation.log) {
    for (const Finding& finding : AgainstBaselines(*evaluation.log)) findings.push_back(finding);
  }
  if (const Earnings& earnings = evaluation.earnings; earnings.profit) {
    findings.push_back(
        {"Earnings",
         fmt::format("{} This takes a contact to cost {} and to keep {} of leavers ({}){}.",
                     DescribeProfit(*earnings.profit, earnings.terms), Amount(earnings.empc.cost),
                     Percent(earnings.terms.save_rate.value_or(0)), Basis(earnings.terms),
                     OverWhatTime(earnings.terms))});
  }
  findings.push_back({"EMPC", DescribeEmpc(evaluation.earnings.empc)});
  return findings;
}

std::string OverWhatTime(const MoneyOptions& terms) {
  if (terms.value == LifetimeModel::kValueColumn) return ", for their expected lifetime";
  return terms.months ? ", for " + Counted(*terms.months, "month") : ", counting the value once";
}

std::string DescribeTerms(const CampaignSummary& campaign) {
  const MoneyOptions& terms = campaign.terms;
  if (terms.value.empty())
    return fmt::format("No value or cost was given, so customers are ranked by {} alone.",
                       campaign.by_uplift ? "uplift" : "risk");
  const std::string effect =
      campaign.by_uplift
          ? "it has the uplift that was measured in the past campaign."
          : fmt::format(
                "it keeps {} of those who were about to leave{}. {}",
                Percent(terms.save_rate.value_or(0)),
                campaign.save_rate_assumed ? " (a usual figure, as none was given)" : "",
                terms.measured
                    ? "That last share was measured in a past campaign."
                    : "The table cannot show that last share: a control group measures it.");
  return fmt::format(
      "Assumptions: a customer who is kept is worth {}; a contact {}; and {} "
      "If the risks and the assumptions are right, luck alone puts this list's result between {} "
      "and {}.",
      (ParseValue(terms.value, /*date=*/false) ? "" : "their ") + terms.value + OverWhatTime(terms),
      terms.cost ? "costs " + Amount(*terms.cost) : "is free", effect,
      Amount(campaign.expected_gain.low), Amount(campaign.expected_gain.high));
}

std::string DescribeProfit(const Profit& profit, const MoneyOptions& terms) {
  return fmt::format(
      "Among {} with a known outcome, the rule picks {} ({}) and, at the {} save rate, earns "
      "{} (95% interval {}). In hindsight the best cut-off was {} ({} to {}), earning {} ({}).",
      Counted(profit.rows, "customer"), Grouped(profit.contacts),
      Percent(profit.contacts, profit.rows), Basis(terms), Amount(profit.earned.value),
      Range(profit.earned), Percent(profit.best_share.value), Percent(profit.best_share.low),
      Percent(profit.best_share.high), Amount(profit.best_earned.value), Range(profit.best_earned));
}

std::string DescribeEmpc(const Empc& empc) {
  const std::string terms =
      empc.incentive > 0
          ? fmt::format(
                "the standard terms, not yours: a value of {}, an offer of {}, a cost of {}",
                Amount(empc.value), Amount(empc.incentive), Amount(empc.cost))
          : fmt::format("the mean value of {} for everyone, a cost of {}", Amount(empc.value),
                        Amount(empc.cost));
  return fmt::format(
      "The expected maximum profit (EMPC) is {} for each customer in the base, from contacting {} "
      "of them. It takes {}, and an assumed save rate that averages 30%.",
      Amount(empc.per_customer), Percent(empc.contacted_share), terms);
}

TextRows FunnelRows(const CampaignSummary& campaign) {
  TextRows rows = {{"Customers", "Number"}, {"To contact", Grouped(campaign.contacts)}};
  const auto add = [&](const char* name, size_t count) {
    if (count > 0) rows.push_back({name, Grouped(count)});
  };
  add("Held back as a control", campaign.controls);
  add(campaign.rule == Rule::kGain && !campaign.capped ? "Not worth the cost" : "Below the cut-off",
      campaign.passed_over);
  add("Without a value", campaign.without_value);
  add("On the do-not-contact list", campaign.excluded);
  add("Already left", campaign.left);
  add("Not in the latest period", campaign.absent);
  add("Earlier rows of the same customers", campaign.earlier_rows);
  return rows;
}

TextRows DecileRows(const Metrics& metrics) {
  TextRows rows = {{"Tenth", "Predicted", "Left", "Lift", "Leavers reached"}};
  for (size_t i = 0; i < metrics.deciles.size(); ++i) {
    const Decile& decile = metrics.deciles[i];
    rows.push_back({i == 0 ? "1, riskiest" : std::to_string(i + 1), Percent(decile.mean_risk),
                    Percent(decile.churn_rate), fmt::format("{:.2f}", decile.lift),
                    Percent(metrics.gains[10 * (i + 1)])});
  }
  return rows;
}

TextRows DriftRows(const Drift& drift, size_t most) {
  std::vector<ColumnDrift> columns = drift.columns;
  std::ranges::stable_sort(columns, std::greater(), &ColumnDrift::level);
  TextRows rows = {{"Column", "PSI", "Unseen", "Verdict"}};
  for (size_t i = 0; i < std::min(most, columns.size()); ++i) {
    const ColumnDrift& column = columns[i];
    rows.push_back({Printable(column.column), fmt::format("{:.3f}", column.psi),
                    Percent(column.unseen),
                    !column.renamed.empty()           ? "Renamed?"
                    : column.level == Level::kDrifted ? "Drifted"
                    : column.level == Level::kWatch   ? "Watch"
                                                      : "Stable"});
  }
  return rows;
}

}  // namespace churnlab
