#include "report/guarantee.h"
#include "report/render.h"

#include <fmt/format.h>

#include "base/remedy.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "report/audit_findings.h"
#include "report/campaign_findings.h"
#include "report/experiment_findings.h"
#include "report/lifetime_findings.h"
#include "report/log_findings.h"
#include "report/study_findings.h"
#include "report/text_layout.h"

namespace churnlab {
namespace {

std::string Heading(const TableSummary& table, size_t width) {
  return Wrap(table.name + ": " + DescribeTable(table), width);
}

std::string Bullets(const std::vector<Finding>& findings, size_t width) {
  std::string text;
  for (const Finding& finding : findings)
    text += Wrap(finding.text, width, finding.alert ? "! " : "- ");
  return text;
}

std::string MetricsTable(const Metrics& metrics, size_t width, const Metrics* training = nullptr) {
  TextRows rows = {
      {"", "Model", "95% interval", "No model", training == nullptr ? "" : "At training"}};
  for (const MetricInfo& info : kMetricInfos) {
    const Metric& metric = metrics.*info.metric;
    rows.push_back(
        {std::string(info.title), fmt::format("{:.3f}", metric.value),
         fmt::format("{:.3f} to {:.3f}", metric.low, metric.high),
         fmt::format("{:.3f}", metric.baseline),
         training == nullptr ? "" : fmt::format("{:.3f}", (training->*info.metric).value)});
  }
  return Tabulate(rows, "lrrrr", width);
}

std::string SegmentsTable(const std::vector<SegmentMetrics>& segments, size_t width) {
  TextRows rows = {{"Segment", "", "Rows", "Predicted", "Left", "AUC"}};
  for (size_t i = 0; i < segments.size(); ++i) {
    const SegmentMetrics& segment = segments[i];
    rows.push_back({i > 0 && segments[i - 1].column == segment.column ? "" : segment.column,
                    segment.level, Grouped(segment.rows), Percent(segment.mean_risk),
                    Percent(segment.positives, segment.rows),
                    segment.auc ? fmt::format("{:.3f}", segment.auc->value) : ""});
  }
  return Tabulate(rows, "llrrrr", width);
}

std::string Range(const ColumnSummary& column) {
  if (!column.min || !column.max) return "";
  const auto text = [&](double value) {
    if (column.type == ColumnType::kDate) return FormatDate(value, "%Y-%m-%d");
    const std::string exact = FormatNumber(value);
    return exact.size() <= 10 ? exact : fmt::format("{:.6g}", value);
  };
  return text(*column.min) + " to " + text(*column.max);
}

std::string ArcsTable(const NetworkSummary& network, size_t width) {
  constexpr size_t kMostArcs = 60;
  const NetworkGraph& graph = network.graph;
  const std::vector<double>& shares = network.bootstrap.arcs;
  TextRows rows = {{"From", "To", "Direction", shares.empty() ? "" : "Found again"}};
  for (size_t i = 0; i < std::min(graph.arcs.size(), kMostArcs); ++i) {
    const Arc& arc = graph.arcs[i];
    const bool open = std::ranges::count(graph.undirected, arc) > 0;
    rows.push_back(
        {arc.from, arc.to, open ? "open" : "set", shares.empty() ? "" : Percent(shares[i])});
  }
  std::string table = Tabulate(rows, "lllr", width);
  if (graph.arcs.size() <= kMostArcs) return table;
  return table + Wrap(fmt::format("and {} more, which the JSON lists.",
                                  Grouped(graph.arcs.size() - kMostArcs)),
                      width);
}

std::string DriversTable(const NetworkSummary& network, size_t width) {
  const bool sampled = network.bootstrap.samples > 0;
  TextRows rows = {{"Column", "Importance", sampled ? "Found again" : ""}};
  for (const Driver& driver : network.drivers) {
    rows.push_back({driver.column, Percent(driver.importance),
                    sampled ? Percent(network.bootstrap.blanket.at(driver.column)) : ""});
  }
  return Tabulate(rows, "lrr", width);
}

std::string BaselinesTable(const std::optional<LogSummary>& log, size_t width) {
  const TextRows rows = log ? BaselineRows(*log) : TextRows();
  return rows.empty() ? "" : Tabulate(rows, "lrr", width) + '\n';
}

std::string TextOf(const LogSummary& log, size_t width) {
  return Wrap(fmt::format("Made {} for {}", Counted(log.columns.size(), "feature"),
                          DescribeLogs(log)),
              width) +
         Bullets({WhoHasLeft(log)}, width);
}

std::string TextOf(const TableSummary& table, size_t width) {
  // A narrow terminal does without the ranges.
  const bool ranges = width >= 70;
  TextRows rows = {{"Column", "Type", "Role", "Missing", "Distinct", ranges ? "Range" : ""}};
  for (const ColumnSummary& column : table.columns) {
    rows.push_back({column.name, std::string(Name(column.type)), std::string(Name(column.role)),
                    Grouped(column.missing), Grouped(column.distinct),
                    ranges ? Range(column) : ""});
  }
  const std::string text = Heading(table, width) + '\n' + Tabulate(rows, "lllrrl", width) + '\n';
  if (table.log)
    return text + BaselinesTable(table.log, width) + Bullets({WhoHasLeft(*table.log)}, width);
  return text +
         Wrap(fmt::format(
                  "Duplicate rows, identifiers aside: {}. Groups that splits keep together: {}.",
                  Grouped(table.duplicate_rows), Grouped(table.groups)),
              width);
}

std::string TextOf(const TrainingSummary& training, size_t width) {
  return Heading(training.table, width) + '\n' + MetricsTable(training.metrics, width) + '\n' +
         (training.uplift ? Tabulate(UpliftRows(*training.uplift), "lrr", width) + '\n' : "") +
         BaselinesTable(training.table.log, width) + Bullets(Findings(training), width);
}

std::string TextOf(const AnalysisSummary& analysis, size_t width) {
  return Heading(analysis.training.table, width) + Bullets(Findings(analysis), width);
}

std::string TextOf(const StudySummary& study, size_t width) {
  // The page has them all.
  constexpr size_t kMostEach = 4;
  TextRows rows = {{"Classifier", "Real rows, and the best others", "AUC", "Gain (95% interval)"}};
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    std::vector<StudyResult> results = ResultsOf(study, classifier);
    std::erase_if(results, [](const StudyResult& one) { return one.trial.strategy == "auto"; });
    std::stable_sort(results.begin() + 1, results.end(),
                     [](const auto& a, const auto& b) { return a.auc.value > b.auc.value; });
    for (size_t i = 0; i < std::min(results.size(), kMostEach); ++i) {
      rows.push_back({i == 0 ? classifier : "", NameRows(results[i].trial),
                      fmt::format("{:.4f}", results[i].auc.value),
                      i == 0 ? "" : DescribeGain(results[i].auc_gain)});
    }
  }
  return Heading(study.table, width) + '\n' + Tabulate(rows, "llrr", width) + '\n' +
         Bullets(Findings(study), width);
}

std::string TextOf(const AuditSummary& audit, size_t width) {
  TextRows rows = {{"", "Synthetic", "Real"}};
  for (const auto& figures : {FidelityFigures(audit), PrivacyFigures(audit)}) {
    for (const AuditFigure& figure : figures) {
      if (!figure.meaning.empty())
        rows.push_back({std::string(figure.title), figure.synthetic, figure.holdout});
    }
  }
  return Tabulate(rows, "lrr", width) + '\n' + Bullets(Findings(audit), width);
}

std::string TextOf(const ScoringSummary& scoring, size_t width) {
  constexpr size_t kMostColumns = 5;
  return Wrap(fmt::format("Scored {}. The columns that have moved most since training:",
                          Counted(scoring.rows, "row")),
              width) +
         '\n' + Tabulate(DriftRows(scoring.drift, kMostColumns), "lrrl", width) + '\n' +
         Bullets(Findings(scoring), width);
}

std::string TextOf(const Evaluation& evaluation, size_t width) {
  const Metrics& metrics = evaluation.metrics;
  const auto& counts = evaluation.untreated;
  return Wrap(fmt::format(
                  "{}, of which {} left.",
                  counts ? Counted(counts->rows, "untreated row") : Counted(metrics.rows, "row"),
                  Grouped(counts ? counts->positives : metrics.positives)),
              width) +
         '\n' + MetricsTable(metrics, width, &evaluation.training) + '\n' +
         Tabulate(DecileRows(metrics), "lrrrr", width) + '\n' +
         SegmentsTable(evaluation.segments, width) + '\n' + Bullets(Findings(evaluation), width);
}

std::string TextOf(const LifetimeSummary& summary, size_t width) {
  return Wrap(summary.table.name + ": " + DescribeStays(summary.curves), width) + '\n' +
         Tabulate(SurvivalRows(summary.curves), "lrrr", width) + '\n' +
         Tabulate(SurvivalMetricRows(summary.metrics), "lrrr", width) + '\n' +
         Bullets(Findings(summary), width);
}

std::string TextOf(const BuyingSummary& summary, size_t width) {
  return Wrap(fmt::format("{}, as of {}.", summary.forecast.name, summary.as_of), width) + '\n' +
         (summary.test ? Tabulate(FrequencyRows(*summary.test), "lrrr", width) + '\n' : "") +
         Bullets(Findings(summary), width);
}

std::string TextOf(const Forecast& forecast, size_t width) {
  return Wrap(fmt::format("Scored {}.", Counted(forecast.rows, "row")), width) +
         Bullets(Findings(forecast), width);
}

std::string TextOf(const CampaignPlan& plan, size_t width) {
  return Bullets(Findings(plan), width);
}

std::string TextOf(const CampaignEffects& effects, size_t width) {
  return Bullets(Findings(effects), width) + '\n' + Tabulate(ArmRows(effects), "lrrrr", width);
}

std::string TextOf(const GeneratorSummary& generator, size_t width) {
  if (generator.privacy) return GuaranteeText(*generator.privacy, width);
  if (generator.holds_rows) {
    return Wrap(
        fmt::format(
            "Fitted {}. The model holds the real rows, and is as confidential as the table.",
            generator.generator),
        width);
  }
  constexpr size_t kMostRelations = 15;
  std::vector<std::string> relations = generator.relations;
  if (relations.size() > kMostRelations + 1) {
    relations.resize(kMostRelations);
    relations.push_back(fmt::format("{} more; the JSON lists them all.",
                                    Grouped(generator.relations.size() - kMostRelations)));
  }
  std::string text =
      Wrap(fmt::format("Trained {} ({}) for {}. It holds no value that fewer than five "
                       "customers have. Audit its rows before you share them.",
                       generator.generator, Counted(generator.parameters, "parameter"),
                       Counted(generator.steps, "step")),
           width);
  for (const std::string& relation : relations) text += Wrap(relation, width, "- ");
  if (generator.draws_histories)
    text += Wrap(Message("It learnt each customer's history too. `synth sample` draws those with "
                         "[[customers]]."),
                 width);
  return text;
}

std::string TextOf(const NetworkGraph& graph, size_t width) {
  return Wrap(fmt::format("The network has {} and {}.", Counted(graph.nodes.size(), "node"),
                          Counted(graph.arcs.size(), "arc")),
              width);
}

std::string TextOf(const NetworkSummary& network, size_t width) {
  std::string text = Heading(network.table, width) + TextOf(network.graph, width) + '\n';
  if (!network.graph.arcs.empty()) text += ArcsTable(network, width) + '\n';
  if (!network.graph.target.empty()) text += Wrap(DescribeDrivers(network), width) + '\n';
  if (!network.drivers.empty()) text += DriversTable(network, width) + '\n';
  for (const Segment& segment : network.segments)
    text += Wrap(DescribeSegment(segment), width, "- ");
  const size_t samples = network.bootstrap.samples;
  return text +
         Wrap(samples == 0
                  ? Message("An arc is not a cause. [[bootstrap=100]] shows how sure each is.")
                  : fmt::format("An arc is not a cause. \"Found again\" is the share of {}.",
                                Counted(samples, "bootstrap sample")),
              width);
}

std::string TextOf(const Posterior& posterior, size_t width) {
  std::string given;
  for (const auto& [column, level] : posterior.given)
    given += fmt::format("{} {} is {}", given.empty() ? "Given that" : ";", column, level);
  TextRows rows = {{posterior.of, "Probability"}};
  for (const auto& [level, probability] : posterior.levels)
    rows.push_back({level, fmt::format("{:#.4g}", probability)});
  return (given.empty() ? "" : Wrap(given + ':', width)) + Tabulate(rows, "lr", width);
}

std::string TextOf(const IndependenceTest& test, size_t width) {
  if (test.degrees_of_freedom == 0)
    return Wrap(
        "There is nothing to test: the two columns never both vary while the given ones are fixed.",
        width);
  return Wrap(
      fmt::format("{} is {:.4f} on {} of freedom, from {}: p = {:.4g}. The smaller p is, the "
                  "stronger the evidence that the columns are related.",
                  test.test == "g2" ? "G²" : "Pearson's χ²", test.statistic,
                  Counted(test.degrees_of_freedom, "degree"), Counted(test.rows, "row"),
                  test.p_value),
      width);
}

std::string TextOf(const SamplingSummary& sampling, size_t width) {
  if (sampling.from_network)
    return Wrap(fmt::format("Drew {} from the network.", Counted(sampling.rows, "row")), width);
  if (const auto& privacy = sampling.privacy) {
    return Wrap(
        fmt::format(
            "Drew {}. They are differentially private for each {}, with epsilon {} and delta {:g}.",
            Counted(sampling.rows, "synthetic row"),
            privacy->customer_column.empty() ? "real row" : "customer", privacy->epsilon,
            privacy->delta),
        width);
  }
  return Wrap(
      fmt::format("Drew {}{}. They were learnt from real rows: do not treat them as anonymous.",
                  Counted(sampling.rows, "synthetic row"),
                  sampling.customers == 0 ? "" : " of " + Counted(sampling.customers, "customer")),
      width);
}

std::string TextOf(const ExportSummary& exported, size_t width) {
  return Wrap(fmt::format("The query is for {}, and has {}. It is as confidential as the model.",
                          exported.dialect, Counted(exported.bytes, "byte")),
              width);
}

std::string TextOf(const ServingSummary& served, size_t width) {
  return Wrap(fmt::format("Stopped after {}, having scored {}.",
                          Counted(served.requests, "request"), Counted(served.rows, "row")),
              width);
}

std::string TextOf(const ModelSummary& model, size_t width) {
  std::string lead =
      fmt::format("{} is a {} model ({}, format {}).", Printable(FileName(model.name)), model.kind,
                  Printable(model.method), model.format_version);
  if (!model.target.empty()) {
    lead += fmt::format(" Its target is {}{}.", Quote(model.target),
                        model.positive.empty() ? "" : " = " + Quote(model.positive));
  }
  if (const auto& test = model.test) {
    lead += fmt::format(
        " On {} that it was not fitted on, of which {} left, its AUC was {:.3f} (95% interval "
        "{:.3f} to {:.3f}).",
        Counted(test->rows, "row"), Grouped(test->positives), test->auc.value, test->auc.low,
        test->auc.high);
  }
  TextRows rows = {{"Column", "Type", "Role", "Levels"}};
  for (const ColumnSpec& column : model.columns) {
    rows.push_back({Printable(column.name), std::string(Name(column.type)),
                    std::string(Name(column.role)), Printable(Listed(column.levels, 5))});
  }
  return Wrap(lead, width) + (model.columns.empty() ? "" : '\n' + Tabulate(rows, "llll", width));
}

}  // namespace

std::string ToText(const AnySummary& summary, size_t width) {
  return std::visit([&](const auto& one) { return TextOf(one, width); }, summary);
}

}  // namespace churnlab
