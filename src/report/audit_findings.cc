#include "report/audit_findings.h"

#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// Below the first a detector has next to no skill, and above the second it is nearly always right.
constexpr double kHardToTell = 0.6;
constexpr double kEasyToTell = 0.8;

std::string ThreeDecimals(std::optional<double> value) {
  return value ? fmt::format("{:.3f}", *value) : "";
}

std::string Describe(AuditFailure failure, const AuditSummary& audit) {
  const Privacy& privacy = audit.privacy;
  switch (failure) {
    case AuditFailure::kPersonalValues:
      return fmt::format("it holds training customers' own values in {}",
                         QuoteList(audit.copied_columns));
    case AuditFailure::kNearCopies:
      return fmt::format("about {} of its rows are a training row with little or no change",
                         Percent(privacy.near_copy_risk));
    case AuditFailure::kChurnModel:
      return fmt::format("a churn model learns little that is true from it (AUC {}, against {})",
                         ThreeDecimals(audit.synthetic_auc), ThreeDecimals(audit.real_auc));
    case AuditFailure::kExactValues:
      return fmt::format("it repeats training customers' exact values in {}",
                         QuoteList(audit.exact_value_columns, 6));
    case AuditFailure::kCopiedTogether:
      return fmt::format("it repeats training customers' own combinations of {}",
                         QuoteList(audit.copied_together));
    case AuditFailure::kMostExposed:
      return fmt::format(
          "it picks out {} of the training customers, with 1% of others picked by mistake",
          Percent(privacy.membership_tpr));
    case AuditFailure::kExactCopies:
      if (privacy.verbatim_customers > 0)
        return fmt::format("it holds the whole row of {}",
                           Counted(privacy.verbatim_customers, "training customer"));
      return fmt::format("{} of its rows equal a training row, against {} of real held-out rows",
                         Percent(privacy.exact_copy_share),
                         Percent(audit.holdout_privacy.exact_copy_share));
    case AuditFailure::kCloserToTrain:
      return fmt::format(
          "its rows lie nearer the training rows than fresh customers would ({:.2f}, against 0.5)",
          privacy.closer_to_train);
    case AuditFailure::kMembership:
      return fmt::format("it shows who was in the training table (AUC {:.2f})",
                         privacy.membership_auc);
    case AuditFailure::kInference:
      return fmt::format("it helps to guess training customers' values (risk {:.2f})",
                         privacy.inference_risk);
    case AuditFailure::kSinglingOut:
      return fmt::format("it singles out training customers (risk {:.2f})",
                         privacy.singling_out_risk);
    case AuditFailure::kCopiedHistories:
      return "its customers' histories shadow those of training customers";
    case AuditFailure::kShape:
      return fmt::format("its columns are distributed differently (shape {:.2f}, against {:.2f})",
                         audit.fidelity.shape, audit.holdout_fidelity.shape);
    case AuditFailure::kAssociations:
      return fmt::format(
          "its columns do not go together as the real ones do (association gap {:.3f}, against "
          "{:.3f})",
          audit.fidelity.association_gap, audit.holdout_fidelity.association_gap);
  }
  return "";
}

std::string DescribeDetector(const AuditSummary& audit) {
  const double auc = audit.fidelity.detector_auc;
  return fmt::format("A classifier {} (AUC {:.2f}; {:.2f} for real held-out rows).",
                     auc < kHardToTell   ? "can hardly tell its rows from real ones"
                     : auc < kEasyToTell ? "can often tell its rows from real ones"
                                         : "easily tells its rows from real ones",
                     auc, audit.holdout_fidelity.detector_auc);
}

std::string DescribeDoubt(const AuditSummary& audit) {
  return fmt::format(
      "there are too few rows to tell whether it copies customers. That takes about {} held-out "
      "customers, where there are {}, and at least as many training customers and synthetic rows",
      Grouped(audit.rows_needed), Grouped(audit.holdout_customers));
}

}  // namespace

std::vector<AuditFigure> FidelityFigures(const AuditSummary& audit) {
  const auto figure = [&](std::string_view title, std::string_view meaning,
                          double Fidelity::*field) {
    return AuditFigure{title, meaning, ThreeDecimals(audit.fidelity.*field),
                       ThreeDecimals(audit.holdout_fidelity.*field)};
  };
  std::vector<AuditFigure> figures = {
      figure("Shape", "How alike each column is; 1 is identical", &Fidelity::shape),
      figure("Trend", "How alike each pair of columns is; 1 is identical", &Fidelity::trend),
      figure("Association gap", "The mean change in how strongly two columns go together",
             &Fidelity::association_gap),
      figure("Detector AUC",
             "How well boosted trees tell these rows from training rows; 0.5 is ideal",
             &Fidelity::detector_auc)};
  if (audit.real_auc) {
    figures.push_back(
        {"Churn model's AUC",
         "On the held-out rows, trained on synthetic rows and on the real training rows",
         ThreeDecimals(audit.synthetic_auc), ThreeDecimals(audit.real_auc)});
  }
  return figures;
}

std::vector<AuditFigure> PrivacyFigures(const AuditSummary& audit) {
  std::vector<AuditFigure> figures;
  const auto add = [&](std::string_view title, std::string_view meaning, const auto& of) {
    const std::string own = ThreeDecimals(std::invoke(of, audit.privacy));
    if (!own.empty())
      figures.push_back(
          {title, meaning, own, ThreeDecimals(std::invoke(of, audit.holdout_privacy))});
  };
  figures.push_back({"Exact copies", "Rows equal to a training row",
                     Percent(audit.privacy.exact_copy_share),
                     Percent(audit.holdout_privacy.exact_copy_share)});
  add("Exact-value AUC",
      "How well finding a customer's exact value shows who was trained on, in the worst column; "
      "0.5 is not at all",
      &Privacy::exact_value_auc);
  add("Near-copy risk", "The share of rows that shadow one training row, beyond luck",
      &Privacy::near_copy_risk);
  add("Closer to train", "Fresh rows score 0.5, and copies 1", &Privacy::closer_to_train);
  add("Membership AUC",
      "How well nearness to these rows shows who was trained on; 0.5 is not at all",
      &Privacy::membership_auc);
  add("Most exposed",
      "The share of training customers picked out when 1% of others are; about 0.01 is none",
      &Privacy::membership_tpr);
  add("Inference risk", "How much more often a training customer's value is guessed than another's",
      &Privacy::inference_risk);
  add("Singling-out risk",
      "How often what is unique to one of these rows is unique to a training customer, beyond luck",
      &Privacy::singling_out_risk);
  add("DCR, median", "The distance to the closest training row",
      [](const Privacy& of) { return of.dcr.median; });
  add("DCR, 5th percentile", "", [](const Privacy& of) { return of.dcr.p5; });
  add("DCR, mean", "", &Privacy::mean_distance);
  add("DCR, churners' mean", "", &Privacy::mean_distance_churners);
  add("DCR, stayers' mean", "", &Privacy::mean_distance_stayers);
  add("NNDR, median", "That distance over the second closest; near 0, a row shadows one customer",
      [](const Privacy& of) { return of.nndr.median; });
  add("NNDR, 5th percentile", "", [](const Privacy& of) { return of.nndr.p5; });
  return figures;
}

TextRows RuleRows(const AuditSummary& audit) {
  const auto share = [](double value) { return std::isnan(value) ? "" : Percent(value); };
  TextRows rows = {{"Rule", "Real", "Synthetic"}};
  for (const RuleShares& rule : audit.rules)
    rows.push_back({rule.rule, share(rule.real), share(rule.synthetic)});
  return rows;
}

TextRows HistoryRows(const HistoryAudit& histories) {
  using Kind = HistoryAudit::Figure::Kind;
  TextRows rows = {{"Measure", "Real", "Synthetic"}};
  for (const HistoryAudit::Figure& figure : histories.figures) {
    const bool share = figure.kind == Kind::kSingleRows || figure.kind == Kind::kChanges;
    const auto text = [&](double value) {
      return std::isnan(value) ? "" : share ? Percent(value) : fmt::format("{:.2f}", value);
    };
    const std::array<std::string, 4> titles = {
        "Rows for each customer", "Customers with one row",
        Quote(figure.column) + " changes from one row to the next",
        Quote(figure.column) + ", rank correlation with the row before"};
    rows.push_back(
        {titles.at(static_cast<size_t>(figure.kind)), text(figure.real), text(figure.synthetic)});
  }
  return rows;
}

std::string_view KeyOf(AuditFailure failure) {
  constexpr std::array kKeys = {
      "personal_values", "exact_copies",      "near_copy_risk", "closer_to_train", "membership_auc",
      "inference_risk",  "singling_out_risk", "shape",          "association_gap", "synthetic_auc",
      "exact_values",    "copied_together",   "membership_tpr", "histories"};
  return kKeys.at(static_cast<size_t>(failure));
}

std::string_view KeyOf(AuditOutcome outcome) {
  constexpr std::array kKeys = {"pass", "fail", "inconclusive"};
  return kKeys.at(static_cast<size_t>(outcome));
}

std::vector<std::string> GiveAways(const AuditSummary& audit) {
  constexpr size_t kMost = 3;
  const std::vector<double>& shares = audit.detector_importance;
  RowList order = AllRows(audit.fidelity.detector_auc < kHardToTell ? 0 : shares.size());
  std::ranges::stable_sort(order, std::greater(), [&](size_t c) { return shares[c]; });
  order.resize(std::min(order.size(), kMost));
  std::erase_if(order,
                [&](size_t c) { return shares[c] * static_cast<double>(shares.size()) < 1; });
  return Take(audit.columns, order);
}

std::string Verdict(const AuditSummary& audit) {
  if (audit.Outcome() == AuditOutcome::kPass)
    return "Passes: the synthetic table shows no clear sign of copying customers. " +
           DescribeDetector(audit);
  if (audit.Outcome() == AuditOutcome::kInconclusive)
    return fmt::format("Inconclusive: {}.", DescribeDoubt(audit));
  std::vector<std::string> reasons;
  for (const AuditFailure failure : audit.failures) reasons.push_back(Describe(failure, audit));
  if (audit.rows_needed > 0) reasons.push_back("and " + DescribeDoubt(audit));
  return fmt::format("Fails: the synthetic table {}: {}.",
                     audit.Leaks() ? "copies customers, and should not be shared"
                     : audit.rows_needed > 0
                         ? "is unlike the real one"
                         : "shows no clear sign of copying, but is unlike the real one",
                     fmt::join(reasons, "; "));
}

Finding BriefVerdict(const AuditSummary& audit) {
  if (audit.Leaks()) {
    return {"Sharing",
            fmt::format(
                "There is no synthetic copy, because the one that was drawn failed its audit: {}.",
                Describe(audit.failures.front(), audit)),
            true};
  }
  if (audit.rows_needed > 0)
    return {"Sharing",
            fmt::format("The synthetic copy's audit is inconclusive: {}.", DescribeDoubt(audit)),
            true};
  if (audit.failures.empty())
    return {"Sharing",
            "The synthetic copy shows no sign of copying customers, but is not proven anonymous."};
  return {"Sharing",
          fmt::format(
              "The synthetic copy shows no sign of copying customers, but is a poor likeness: {}.",
              Describe(audit.failures.front(), audit)),
          true};
}

std::string DescribeSamples(const AuditSummary& audit) {
  std::string text =
      fmt::format("Compared {} with {} for training and {} held out.",
                  Counted(audit.synthetic_rows, "synthetic row"),
                  Counted(audit.train_rows, "real row"), Grouped(audit.holdout_rows));
  if (audit.train_customers < audit.train_rows) {
    text += fmt::format(
        " The real rows are those of {} and {} customers, and each customer counts once.",
        Grouped(audit.train_customers), Grouped(audit.holdout_customers));
  }
  const size_t largest = std::max(audit.train_rows, audit.synthetic_rows);
  if (audit.neighbour_sample < largest) {
    text += fmt::format(" Neighbours were sought for a sample of {} of each.",
                        Counted(audit.neighbour_sample, "row"));
  }
  if (audit.detector_sample < largest)
    text += fmt::format(" The trees saw a sample of {} of each.",
                        Counted(audit.detector_sample, "row"));
  return text;
}

std::vector<Finding> Findings(const AuditSummary& audit) {
  std::vector<Finding> findings = {
      {"Verdict", Verdict(audit), audit.Outcome() != AuditOutcome::kPass}};
  if (const std::vector<std::string> columns = GiveAways(audit); !columns.empty())
    findings.push_back(
        {"Least real", fmt::format("What gives the rows away most: {}.", QuoteList(columns))});
  for (const std::string& giveaway : audit.giveaways) findings.push_back({"Giveaway", giveaway});
  if (audit.histories) {
    findings.push_back(
        {"Histories", fmt::format("A classifier that sees one summary of each customer tells "
                                  "synthetic from real with an AUC of {:.2f}, "
                                  "where 0.5 is ideal.",
                                  audit.histories->detector_auc)});
  }
  if (audit.synthetic_auc && audit.real_auc) {
    findings.push_back(
        {"Usefulness",
         fmt::format("A churn model trained on it has an AUC of {:.3f} on real customers, beside "
                     "{:.3f} for one trained on real rows.",
                     *audit.synthetic_auc, *audit.real_auc)});
  }
  findings.push_back({"Evidence", DescribeSamples(audit)});
  findings.push_back(
      {"Limit",
       "An audit can find a leak, but cannot prove that there is none: do not treat the table as "
       "anonymous."});
  return findings;
}

}  // namespace churnlab
