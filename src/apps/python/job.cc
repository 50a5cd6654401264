#include "apps/python/job.h"

#include "apps/cli/later_tables.h"
#include "apps/cli/network_words.h"
#include "apps/python/trained_notation.h"
#include "base/checksum.h"
#include "data/table/collector.h"
#include "report/analysis_page.h"
#include "report/audit_page.h"
#include "report/drivers_section.h"
#include "report/study_page.h"
#include "report/terminal.h"

namespace churnlab::python {
namespace {

using cli::Command;

cli::Arguments Parse(const std::vector<std::string>& words) {
  std::vector<const char*> argv = {"churnlab"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  return cli::ParseArguments(static_cast<int>(argv.size()), argv.data()).value();
}

template <typename Summary>
Outcome Describe(const Summary& summary, const RunRecord& run, Model model = {}) {
  constexpr size_t kWidth = 100;
  return {ToJson(summary, run), ToText(summary, kWidth), "", std::move(model), {}};
}

template <typename Summary>
Outcome Publish(const Summary& summary, const RunRecord& run) {
  Outcome outcome = Describe(summary, run);
  outcome.document = ToHtml(summary, run);
  return outcome;
}

}  // namespace

Job::Job(const std::vector<std::string>& words, Inputs inputs)
    : arguments_(Parse(words)),
      inputs_(std::move(inputs)),
      context_(arguments_.seed, arguments_.threads, this) {}

Outcome Job::Run() {
  switch (arguments_.command) {
    case Command::kAnalyze:
      return RunAnalyze();
    case Command::kInspect: {
      const TableSummary table = Inspect(ReadFirst(), arguments_.job.roles, context_);
      return Describe(table, Record());
    }
    case Command::kTrain:
      return RunTrain();
    case Command::kScore:
      return RunScore();
    case Command::kEvaluate: {
      const Evaluation evaluation = std::get<ChurnModel>(inputs_.model)
                                        .Evaluate(*Open(arguments_.table, arguments_.read),
                                                  {arguments_.job.campaign.money, arguments_.by,
                                                   arguments_.job.campaign.as_of},
                                                  context_);
      return Describe(evaluation, Record());
    }
    case Command::kSynthFit:
      return RunFit();
    case Command::kSynthSample:
      return RunSample();
    case Command::kSynthAudit:
      return RunAudit();
    case Command::kStudy:
      return RunStudy();
    case Command::kNetworkLearn:
      return RunNetworkLearn();
    default:
      return RunOnNetwork();
  }
}

RowReader Job::ReaderOf(const std::string& location) const {
  const auto table = inputs_.tables.find(location);
  return table == inputs_.tables.end() ? ReadRows : table->second;
}

Table Job::Read(const std::string& location, const ReadOptions& options) {
  return ReadTable(ReaderOf(location), location, options, context_);
}

Table Job::ReadFirst() { return Read(arguments_.table, cli::OptionsForFirst(arguments_)); }

std::unique_ptr<TableSource> Job::Open(const std::string& location, const ReadOptions& options) {
  if (!inputs_.tables.contains(location)) return OpenTable(location, options, context_);
  std::unique_ptr<TableSource> source = OpenTable(ReaderOf(location), location, options, context_);
  if (!inputs_.piece) return source;
  return std::make_unique<InTrainedNotation>(std::move(source), options);
}

CampaignOptions Job::Campaign() {
  CampaignOptions campaign = arguments_.job.campaign;
  if (const std::string& list = arguments_.exclude; !list.empty())
    campaign.exclude =
        ReadList(ReaderOf(list), list, {.encoding = arguments_.read.encoding}, context_);
  return campaign;
}

Outcome Job::RunAnalyze() {
  const CampaignOptions campaign = Campaign();
  Table table = ReadFirst();
  std::unique_ptr<TableSource> current;
  if (!arguments_.current.empty())
    current = Open(arguments_.current, cli::OptionsForCurrent(table, arguments_));
  Analysis analysis =
      Analyze(std::move(table), {arguments_.job.roles, arguments_.job.train, campaign}, context_,
              current.get());
  const std::string drawing = DrawForPage(analysis.summary.network.graph, context_);
  const RunRecord run = RecordForPage();
  Outcome outcome = Describe(analysis.summary, run, analysis.model);
  outcome.document = ToHtml(analysis.summary, drawing, run);
  outcome.tables["scores"] = std::move(analysis.scores);
  if (!analysis.synthetic.columns.empty())
    outcome.tables["synthetic"] = std::move(analysis.synthetic);
  if (current) outcome.tables["calls"] = std::move(analysis.calls);
  return outcome;
}

Outcome Job::RunTrain() {
  const Training training =
      Train(ReadFirst(), arguments_.job.roles, arguments_.job.train, context_);
  return Describe(training.summary, Record(), training.model);
}

Outcome Job::RunScore() {
  TableCollector scores;
  TableCollector calls;
  const ScoringSummary summary =
      std::get<ChurnModel>(inputs_.model)
          .Score(*Open(arguments_.table, arguments_.read), Campaign(), scores, context_,
                 arguments_.calls.empty() ? nullptr : &calls);
  Outcome outcome = Describe(summary, Record());
  outcome.tables["scores"] = std::move(scores.table);
  outcome.tables["calls"] = std::move(calls.table);
  return outcome;
}

Outcome Job::RunFit() {
  const Synthesizer synthesizer =
      FitSynthesizer(ReadFirst(), arguments_.job.roles, arguments_.job.train.generator, context_);
  return Describe(synthesizer.summary(), Record(), synthesizer);
}

Outcome Job::RunSample() {
  const auto& synthesizer = std::get<Synthesizer>(inputs_.model);
  SampleOptions options = arguments_.sample;
  options.where = cli::SplitGiven("--where", arguments_.given, synthesizer.columns());
  options.first_row = inputs_.piece.value_or(0);
  TableCollector rows;
  synthesizer.Sample(options, rows, context_);
  Outcome outcome;
  outcome.tables["synthetic"] = std::move(rows.table);
  return outcome;
}

Outcome Job::RunAudit() {
  Table train = ReadFirst();
  const Table holdout =
      Read(arguments_.holdout, cli::OptionsLike(train, arguments_.holdout, arguments_.read));
  const Table synthetic = Read(arguments_.synthetic, cli::OptionsForSynthetic(train, arguments_));
  const AuditSummary audit =
      Audit(std::move(train), holdout, synthetic, arguments_.job.roles, context_);
  return Publish(audit, RecordForPage());
}

Outcome Job::RunStudy() {
  StudyOptions options = arguments_.study;
  options.factories = inputs_.factories;
  const StudySummary study = Study(ReadFirst(), arguments_.job.roles, options, context_);
  return Publish(study, RecordForPage());
}

Outcome Job::RunNetworkLearn() {
  const NetworkLearning learning =
      LearnNetwork(ReadFirst(), arguments_.job.roles, arguments_.job.train.network, context_);
  return Describe(learning.summary, Record(), learning.network);
}

Outcome Job::RunOnNetwork() {
  const auto& network = std::get<BayesianNetwork>(inputs_.model);
  if (arguments_.command == Command::kNetworkQuery) {
    const Posterior posterior = network.Query(
        arguments_.column, cli::SplitGiven("--given", arguments_.given, network.graph().nodes),
        context_);
    return Describe(posterior, Record());
  }
  Outcome outcome = Describe(network.graph(), Record());
  if (arguments_.command == Command::kNetworkSample) {
    TableCollector rows;
    network.Sample(arguments_.sample.rows, rows, context_);
    outcome.tables["synthetic"] = std::move(rows.table);
  } else {
    outcome.document = cli::ExportAs(arguments_.output, network, context_);
  }
  return outcome;
}

RunRecord Job::Record() const {
  RunRecord run{context_.seconds(), context_.warnings()};
  run.seconds["total"] = std::chrono::duration<double>(Clock::now() - started_).count();
  return run;
}

RunRecord Job::RecordForPage() const {
  RunRecord run = Record();
  for (const std::string& input : {arguments_.table, arguments_.holdout, arguments_.synthetic,
                                   arguments_.current, arguments_.exclude}) {
    if (input.empty()) continue;
    run.inputs.push_back(
        {LocationName(input), inputs_.tables.contains(input) ? "" : Sha256OfFile(input, context_)});
  }
  run.command = arguments_.words;
  return run;
}

}  // namespace churnlab::python
