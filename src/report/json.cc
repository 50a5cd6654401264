#include "report/render.h"

#include "data/table/cell_format.h"
#include "math/metrics/metrics.h"
#include "report/audit_findings.h"
#include "report/campaign_findings.h"
#include "report/experiment_findings.h"
#include "report/guarantee.h"
#include "report/json_parts.h"
#include "report/lifetime_findings.h"
#include "report/log_findings.h"
#include "report/study_findings.h"

namespace churnlab {
namespace {

template <typename T>
Json Each(const std::vector<T>& items, Json (*describe)(const T&)) {
  Json json = Json::array();
  for (const T& item : items) json.push_back(describe(item));
  return json;
}

Json Describe(const ColumnSummary& column) {
  Json json = {{"name", column.name},
               {"type", Name(column.type)},
               {"role", Name(column.role)},
               {"missing", column.missing},
               {"distinct", column.distinct}};
  if (!column.reason.empty()) json["reason"] = column.reason;
  if (!column.min || !column.max || !column.mean) return json;
  if (column.type == ColumnType::kDate) {
    json.update({{"min", FormatIsoDate(*column.min)}, {"max", FormatIsoDate(*column.max)}});
  } else {
    json.update({{"min", *column.min}, {"max", *column.max}, {"mean", *column.mean}});
  }
  return json;
}

Json Describe(const Estimate& estimate) { return ToJson(estimate); }

Json Describe(const RankingAuc& ranking) {
  return {{"auc", ranking.auc ? Describe(*ranking.auc) : Json()},
          {"active_auc", ranking.active_auc ? Describe(*ranking.active_auc) : Json()}};
}

Json Describe(const LogSummary::Input& input) {
  return {
      {"name", input.name}, {"shape", input.shape},           {"rows", input.rows},
      {"id", input.id},     {"time", TextOrNull(input.time)}, {"amount", TextOrNull(input.amount)}};
}

Json Describe(const LogSummary& log) {
  return {{"rows", log.rows},
          {"customers", log.customers},
          {"as_of", log.as_of},
          {"horizon_days", log.horizon_days},
          {"positives", log.positives},
          {"definition", WhoHasLeft(log).text},
          {"exit_column", TextOrNull(log.exit_column)},
          {"leavers", log.leavers},
          {"returned", log.returned},
          {"columns", log.columns},
          {"left_out", log.left_out},
          {"sources", Each(log.inputs, Describe)}};
}

Json WithLog(Json json, const std::optional<LogSummary>& log) {
  if (log) json["log"] = Describe(*log);
  if (!log || !log->baselines) return json;
  const Baselines& found = *log->baselines;
  json["baselines"] = {{"recency", Describe(found.recency)}, {"bg_nbd", Describe(found.bg_nbd)}};
  json["log"]["test"] = {{"rows", found.rows},
                         {"active_rows", found.active_rows},
                         {"model", Describe(found.model)},
                         {"winner", TextOrNull(found.winner)}};
  return json;
}

Json Describe(const TableSummary& table) {
  return {{"name", table.name},
          {"rows", table.rows},
          {"target", TextOrNull(table.target)},
          {"positive", TextOrNull(table.positive)},
          {"positives", table.positive.empty() ? Json() : Json(table.positives)},
          {"duplicate_rows", table.duplicate_rows},
          {"groups", table.groups},
          {"columns", Each(table.columns, Describe)},
          {"warnings", table.warnings}};
}

Json Describe(const Metrics& metrics) {
  Json json = Json::object();
  for (const auto& [key, member] : kMetrics) json[key] = Describe(metrics.*member);
  return json;
}

Json Describe(const TrainingSummary& training) {
  Json json = {
      {"table", Describe(training.table)},     {"classifier", training.classifier},
      {"strategy", training.strategy},         {"chosen_strategy", training.chosen_strategy},
      {"columns_used", training.columns_used}, {"metrics", Describe(training.metrics)},
      {"tested_rows", training.metrics.rows}};
  if (const auto& few = training.near_perfection)
    json["near_perfection"] = {
        {"columns", few->columns}, {"auc", few->auc}, {"explained", few->explained}};
  if (const auto& uplift = training.uplift) {
    json["metrics"].update(
        {{"qini", ToJson(uplift->qini)}, {"uplift_top_30", ToJson(uplift->uplift_top_30)}});
    json["uplift"] = ToJson(*uplift);
    json["findings"] = TextsOf(Findings(training));
  }
  if (!training.tested_from.empty()) json["tested_from"] = training.tested_from;
  return WithLog(json, training.table.log);
}

Json Describe(const PrivacyGuarantee& guarantee) {
  Json budget = Json::array();
  for (const PrivacyGuarantee::Use& use : guarantee.budget)
    budget.push_back({{"purpose", use.purpose}, {"share", use.share}});
  const bool by_customer = !guarantee.customer_column.empty();
  return {{"epsilon", guarantee.epsilon},
          {"delta", guarantee.delta},
          {"rho", guarantee.rho},
          {"unit", by_customer ? "customer" : "row"},
          {"customer_column", by_customer ? Json(guarantee.customer_column) : Json()},
          {"rows_per_customer", guarantee.rows_per_customer},
          {"noisy_rows", guarantee.noisy_rows},
          {"budget", budget},
          {"meaning", GuaranteeSentences(guarantee)}};
}

Json Describe(const GeneratorSummary& generator) {
  Json json = {{"generator", generator.generator},
               {"steps", generator.steps},
               {"parameters", generator.parameters},
               {"relations", generator.relations},
               {"histories", generator.draws_histories}};
  if (generator.privacy) json["privacy"] = Describe(*generator.privacy);
  return json;
}

Json Describe(const Fidelity& fidelity) {
  return {{"shape", fidelity.shape},
          {"trend", fidelity.trend},
          {"detector_auc", fidelity.detector_auc},
          {"association_gap", fidelity.association_gap}};
}

Json Describe(const Spread& spread) { return {{"median", spread.median}, {"p5", spread.p5}}; }

Json Describe(const Privacy& privacy) {
  return {{"dcr", Describe(privacy.dcr)},
          {"nndr", Describe(privacy.nndr)},
          {"mean_distance",
           {{"all", privacy.mean_distance},
            {"churners", OrNull(privacy.mean_distance_churners)},
            {"stayers", OrNull(privacy.mean_distance_stayers)}}},
          {"closer_to_train", privacy.closer_to_train},
          {"exact_copies", privacy.exact_copies},
          {"exact_copy_share", privacy.exact_copy_share},
          {"near_copy_risk", privacy.near_copy_risk},
          {"membership_auc", privacy.membership_auc},
          {"membership_tpr", privacy.membership_tpr},
          {"exact_value_auc", privacy.exact_value_auc},
          {"verbatim_customers", privacy.verbatim_customers},
          {"inference_risk", privacy.inference_risk},
          {"singling_out_risk", privacy.singling_out_risk}};
}

Json Describe(const HistoryAudit& histories) {
  constexpr std::array kMeasures = {"mean_length", "single_rows", "changes", "autocorrelation"};
  Json figures = Json::array();
  for (const HistoryAudit::Figure& figure : histories.figures) {
    figures.push_back({{"measure", kMeasures.at(static_cast<size_t>(figure.kind))},
                       {"column", figure.column.empty() ? Json() : Json(figure.column)},
                       {"real", figure.real},
                       {"synthetic", figure.synthetic}});
  }
  return {{"detector_auc", histories.detector_auc},
          {"closer_to_train", histories.closer_to_train},
          {"figures", figures}};
}

Json Describe(const AuditSummary& audit) {
  Json rules = Json::array();
  for (const RuleShares& rule : audit.rules)
    rules.push_back({{"rule", rule.rule}, {"real", rule.real}, {"synthetic", rule.synthetic}});
  Json failures = Json::array();
  for (const AuditFailure failure : audit.failures) failures.push_back(KeyOf(failure));
  Json columns = Json::array();
  for (size_t c = 0; c < audit.columns.size(); ++c) {
    columns.push_back({{"name", audit.columns[c]},
                       {"shape", audit.fidelity.shapes[c]},
                       {"holdout_shape", audit.holdout_fidelity.shapes[c]},
                       {"exact_value_auc", audit.privacy.exact_value_aucs[c]},
                       {"detector_importance", audit.detector_importance[c]}});
  }
  return {{"verdict", Verdict(audit)},
          {"outcome", KeyOf(audit.Outcome())},
          {"passed", audit.Outcome() == AuditOutcome::kPass},
          {"rows_needed", audit.rows_needed > 0 ? Json(audit.rows_needed) : Json()},
          {"copied",
           {{"personal_values", audit.copied_columns},
            {"exact_values", audit.exact_value_columns},
            {"together", audit.copied_together}}},
          {"customers", {{"train", audit.train_customers}, {"holdout", audit.holdout_customers}}},
          {"failures", failures},
          {"fidelity", Describe(audit.fidelity)},
          {"holdout_fidelity", Describe(audit.holdout_fidelity)},
          {"privacy", Describe(audit.privacy)},
          {"holdout_privacy", Describe(audit.holdout_privacy)},
          {"synthetic_auc", OrNull(audit.synthetic_auc)},
          {"real_auc", OrNull(audit.real_auc)},
          {"rows",
           {{"train", audit.train_rows},
            {"holdout", audit.holdout_rows},
            {"synthetic", audit.synthetic_rows},
            {"neighbour_sample", audit.neighbour_sample},
            {"detector_sample", audit.detector_sample}}},
          {"rules", rules},
          {"giveaways", audit.giveaways},
          {"histories", audit.histories ? Describe(*audit.histories) : Json()},
          {"columns", columns}};
}

Json Describe(const Arc& arc) { return Json::array({arc.from, arc.to}); }

Json Describe(const NetworkGraph& graph) {
  return {{"nodes", graph.nodes},
          {"arcs", Each(graph.arcs, Describe)},
          {"undirected", Each(graph.undirected, Describe)},
          {"target", TextOrNull(graph.target)},
          {"blanket", graph.blanket}};
}

Json Describe(const std::vector<Segment>& segments, const char* name_key) {
  Json json = Json::array();
  for (const Segment& segment : segments)
    json.push_back({{name_key, segment.description},
                    {"rows", segment.rows},
                    {"positives", segment.positives}});
  return json;
}

Json Describe(const NetworkSummary& network) {
  Json json = {{"structure", network.structure}, {"rows", network.table.rows}};
  json.update(Describe(network.graph));
  json["importance"] = Json::object();
  json["levels"] = Json::object();
  for (const Driver& driver : network.drivers) {
    json["importance"][driver.column] = driver.importance;
    if (!driver.levels.empty()) json["levels"][driver.column] = Describe(driver.levels, "level");
  }
  json["segments"] = Describe(network.segments, "description");
  json["tests"] = network.tests;
  const Stability& stability = network.bootstrap;
  Json arcs = Json::array();
  for (size_t i = 0; i < stability.arcs.size(); ++i) {
    const Arc& arc = network.graph.arcs[i];
    arcs.push_back({{"from", arc.from}, {"to", arc.to}, {"frequency", stability.arcs[i]}});
  }
  json["bootstrap"] = {
      {"samples", stability.samples}, {"blanket", stability.blanket}, {"arcs", arcs}};
  return json;
}

// No nulls: grouping by these keys would lose such rows.
Json Describe(const Trial& trial) {
  return {{"generator", trial.generator.empty() ? "none" : trial.generator},
          {"strategy", trial.strategy},
          {"scale", trial.scale},
          {"classifier", trial.classifier}};
}

Json Describe(const StudyResult& result) {
  Json json = Describe(result.trial);
  json.update({{"auc", Describe(result.auc)},
               {"accuracy", Describe(result.accuracy)},
               {"log_loss", Describe(result.log_loss)},
               {"f1", Describe(result.f1)},
               {"auc_gain", Describe(result.auc_gain)},
               {"unadjusted_auc_gain", Describe(result.unadjusted_auc_gain)},
               {"raw",
                {{"accuracy", Describe(result.raw_accuracy)},
                 {"log_loss", Describe(result.raw_log_loss)},
                 {"f1", Describe(result.raw_f1)}}},
               {"clear_gain", result.clear_gain},
               {"clear_loss", result.clear_loss},
               {"fake_best", result.fake_best}});
  if (!result.chose.empty()) json["chose"] = result.chose;
  return json;
}

Json Describe(const Waterfall& waterfall) {
  Json steps = Json::array();
  for (const auto& [column, value, contribution] : waterfall.steps)
    steps.push_back({{"column", column}, {"value", value}, {"shap", contribution}});
  return {{"base", waterfall.base}, {"steps", steps}};
}

Json Describe(const ModelComparison& comparison) {
  Json importance = Json::array();
  for (const auto& [column, real, synthetic] : comparison.importance)
    importance.push_back({{"column", column}, {"real", real}, {"synthetic", synthetic}});
  return {{"generator", comparison.generator},
          {"importance", importance},
          {"top", comparison.top},
          {"shared", comparison.shared},
          {"real_churner", Describe(comparison.real)},
          {"synthetic_churner", Describe(comparison.synthetic)}};
}

Json Describe(const StudySummary& study) {
  const Trial& best = study.results.at(study.recommended).trial;
  Json json = {{"verdict", Verdict(study)},          {"recommended", best.strategy},
               {"recommendation", Describe(best)},   {"splits", study.splits},
               {"tested_rows", study.tested_rows},   {"results", Each(study.results, Describe)},
               {"shap", Each(study.shap, Describe)}, {"audits", Json::object()}};
  for (const AuditSummary& audit : study.audits) json["audits"][audit.name] = Describe(audit);
  return json;
}

Json Deciles(const Metrics& metrics) {
  Json json = Json::array();
  for (size_t i = 0; i < metrics.deciles.size(); ++i) {
    const Decile& decile = metrics.deciles[i];
    json.push_back({{"mean_risk", decile.mean_risk},
                    {"churn_rate", decile.churn_rate},
                    {"lift", decile.lift},
                    {"gain", metrics.gains[10 * (i + 1)]}});
  }
  return json;
}

Json Describe(const MoneyOptions& terms) {
  return {{"value", TextOrNull(terms.value)},
          {"cost", OrNull(terms.cost)},
          {"save_rate", OrNull(terms.save_rate)},
          {"measured", terms.measured},
          {"months", terms.months ? Json(*terms.months) : Json()}};
}

Json Describe(const Profit& profit) {
  return {{"rows", profit.rows},
          {"contacts", profit.contacts},
          {"earned", Describe(profit.earned)},
          {"best_share", Describe(profit.best_share)},
          {"best_earned", Describe(profit.best_earned)},
          {"curve", Each(profit.curve, Describe)}};
}

Json Describe(const Earnings& earnings) {
  const Empc& empc = earnings.empc;
  return {{"terms", Describe(earnings.terms)},
          {"empc",
           {{"per_customer", empc.per_customer},
            {"contacted_share", empc.contacted_share},
            {"value", empc.value},
            {"incentive", empc.incentive},
            {"cost", empc.cost}}},
          {"profit", earnings.profit ? Describe(*earnings.profit) : Json()}};
}

Json Describe(const CampaignSummary& campaign) {
  constexpr std::array kRules = {"gain", "top", "tenth", "cutoff"};
  Json reasons = Json::array();
  for (const auto& [reason, count] : campaign.main_reasons)
    reasons.push_back({{"reason", reason}, {"customers", count}});
  return {
      {"terms", Describe(campaign.terms)},
      {"rule", kRules.at(static_cast<size_t>(campaign.rule))},
      {"contacts", campaign.contacts},
      {"controls", campaign.controls},
      {"passed_over", campaign.passed_over},
      {"without_value", campaign.without_value},
      {"excluded", campaign.excluded},
      {"left", campaign.left},
      {"earlier_rows", campaign.earlier_rows},
      {"repeated_rows", campaign.repeated_rows},
      {"absent", campaign.absent},
      {"by_uplift", campaign.by_uplift},
      {"control_power", OrNull(campaign.control_power)},
      {"expected_leavers", campaign.expected_leavers},
      {"expected_gain", campaign.terms.value.empty() ? Json() : Describe(campaign.expected_gain)},
      {"main_reasons", reasons}};
}

Json Describe(const Drift& drift) {
  Json json = {{"drift", Json::object()},
               {"unseen", Json::object()},
               {"renamed", Json::object()},
               {"drifted", drift.At(ColumnDrift::Level::kDrifted)},
               {"watch", drift.At(ColumnDrift::Level::kWatch)},
               {"passed", drift.Passes()}};
  for (const ColumnDrift& column : drift.columns) {
    json["drift"][column.column] = column.psi;
    json["unseen"][column.column] = column.unseen;
    if (!column.renamed.empty()) json["renamed"][column.column] = column.renamed;
  }
  return json;
}

Json Describe(const ScoringSummary& scoring) {
  Json json = {{"rows", scoring.rows},
               {"contacts", scoring.campaign.contacts},
               {"campaign", Describe(scoring.campaign)},
               {"as_of", TextOrNull(scoring.as_of)}};
  json.update(Describe(scoring.drift));
  json["passed"] = scoring.Passes();
  return WithLog(json, scoring.log);
}

Json Describe(const SegmentMetrics& segment) {
  return {{"column", segment.column},       {"level", segment.level},
          {"rows", segment.rows},           {"positives", segment.positives},
          {"mean_risk", segment.mean_risk}, {"auc", segment.auc ? Describe(*segment.auc) : Json()}};
}

Json Describe(const Evaluation& evaluation) {
  const Metrics& metrics = evaluation.metrics;
  Json json = {{"rows", metrics.rows},
               {"positives", metrics.positives},
               {"mean_risk", metrics.mean_risk},
               {"metrics", Describe(metrics)},
               {"training_metrics", Describe(evaluation.training)},
               {"deciles", Deciles(metrics)},
               {"segments", Each(evaluation.segments, Describe)},
               {"earnings", Describe(evaluation.earnings)}};
  if (const auto& counts = evaluation.untreated) {
    json.update({{"rows", counts->rows},
                 {"positives", counts->positives},
                 {"contacted", counts->contacted},
                 {"control_weight", counts->control_weight}});
  }
  json.update(Describe(evaluation.drift));
  json["decayed"] = evaluation.HasDecayed();
  return WithLog(json, evaluation.log);
}

Json Describe(const SamplingSummary& sampling) {
  Json json = {{"rows", sampling.rows}};
  if (sampling.customers > 0) json["customers"] = sampling.customers;
  return json;
}

Json Describe(const ExportSummary& exported) {
  return {{"dialect", exported.dialect}, {"bytes", exported.bytes}};
}

Json Describe(const ServingSummary& served) {
  return {{"requests", served.requests}, {"rows", served.rows}};
}

Json Describe(const Posterior& posterior) {
  Json json = {{"of", posterior.of}, {"given", Json::object()}, {"posterior", Json::object()}};
  for (const auto& [column, level] : posterior.given) json["given"][column] = level;
  for (const auto& [level, probability] : posterior.levels) json["posterior"][level] = probability;
  return json;
}

Json Describe(const IndependenceTest& test) {
  return {{"test", test.test},
          {"rows", test.rows},
          {"statistic", test.statistic},
          {"degrees_of_freedom", test.degrees_of_freedom},
          {"p_value", test.p_value}};
}

Json Describe(const ModelSummary& model) {
  Json json = {{"name", model.name},
               {"kind", model.kind},
               {"format_version", model.format_version},
               {"method", model.method},
               {"target", TextOrNull(model.target)},
               {"positive", TextOrNull(model.positive)}};
  for (const ColumnSpec& column : model.columns) {
    json["columns"].push_back({{"name", column.name},
                               {"type", Name(column.type)},
                               {"role", Name(column.role)},
                               {"levels", column.levels}});
  }
  if (const auto& test = model.test) {
    json["tested_rows"] = test->rows;
    json["positives"] = test->positives;
    json["metrics"]["auc"] = Describe(test->auc);
  }
  return json;
}

// A summary as the top level of a document. Some kinds list their findings there.
template <typename Summary>
Json TopLevel(const Summary& summary, const RunRecord& /*run*/) {
  Json json;
  if constexpr (requires { ToJson(summary); }) {
    json = ToJson(summary);
  } else {
    json = Describe(summary);
  }
  if constexpr (requires { Findings(summary); } && !std::is_same_v<Summary, TrainingSummary>)
    json["findings"] = TextsOf(Findings(summary));
  return json;
}

Json TopLevel(const TableSummary& table, const RunRecord& /*run*/) {
  return WithLog(Describe(table), table.log);
}

Json TopLevel(const StudySummary& study, const RunRecord& /*run*/) {
  Json json = Describe(study);
  json["findings"] = TextsOf(Findings(study));
  json["table"] = Describe(study.table);
  return json;
}

Json TopLevel(const AnalysisSummary& analysis, const RunRecord& run) {
  Json json = Describe(analysis.training);
  json["mean_risk"] = analysis.training.metrics.mean_risk;
  json["deciles"] = Deciles(analysis.training.metrics);
  json["earnings"] = Describe(analysis.earnings);
  json["contacts"] = analysis.campaign.contacts;
  json["campaign"] = Describe(analysis.campaign);
  json["score"] = analysis.score ? Describe(*analysis.score) : Json();
  Json network = Describe(analysis.network);
  network["metrics"] = Describe(analysis.blanket_metrics);
  for (const auto& [stage, seconds] : run.seconds) {
    if (stage == "structure") network["seconds"][stage] = seconds;
    if (stage == "network") network["seconds"]["total"] = seconds;
  }
  json["network"] = network;
  json["lifetime"] = analysis.survival ? ToJson(*analysis.survival) : Json();
  json["synthetic"] = json["audit"] = Json();
  if (analysis.HasSynthetic()) {
    json["synthetic"] = Describe(analysis.synthetic);
    json["synthetic"]["withheld"] = analysis.audit.Leaks();
    json["audit"] = Describe(analysis.audit);
  }
  if (run.seconds.contains("audit")) json["audit"]["seconds"]["total"] = run.seconds.at("audit");
  json["study"] = Json();
  if (!analysis.study.results.empty()) {
    json["study"] = Describe(analysis.study);
    if (run.seconds.contains("study")) json["study"]["seconds"]["total"] = run.seconds.at("study");
  }
  json["findings"] = TextsOf(Findings(analysis));
  return json;
}

}  // namespace

Json ToJson(const TableSummary& table) { return Describe(table); }

std::string ToJson(const AnySummary& summary, const RunRecord& run) {
  Json json = std::visit([&](const auto& one) { return TopLevel(one, run); }, summary);
  if (!run.command.empty()) {
    json.update(
        {{"version", CHURNLAB_VERSION}, {"command", run.command}, {"inputs", Json::array()}});
    for (const auto& [name, sha256] : run.inputs)
      json["inputs"].push_back({{"name", name}, {"sha256", TextOrNull(sha256)}});
  }
  json["warnings"] = run.warnings;
  json["seconds"] = run.seconds;
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace churnlab
