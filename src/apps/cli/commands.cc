#include "apps/cli/commands.h"

#include <unistd.h>

#include <array>
#include <filesystem>

#include "analysis/campaign/money.h"
#include "apps/cli/console.h"
#include "apps/cli/later_tables.h"
#include "apps/cli/network_words.h"
#include "base/checksum.h"
#include "base/fail.h"
#include "base/output_file.h"
#include "base/text.h"
#include "churnlab/jobs.h"
#include "data/io/rows.h"
#include "data/table/columns.h"
#include "jobs/simulated_customers.h"
#include "report/analysis_page.h"
#include "report/audit_page.h"
#include "report/drivers_section.h"
#include "report/model_report.h"
#include "report/study_page.h"
#include "report/terminal.h"

namespace churnlab::cli {
namespace {

class Runner {
 public:
  explicit Runner(const Arguments& arguments)
      : arguments_(arguments),
        inputs_{arguments.table,     arguments.model,   arguments.holdout,
                arguments.synthetic, arguments.current, arguments.exclude},
        console_(arguments.quiet),
        context_(arguments.seed, arguments.threads, &console_) {}

  void Run() {
    switch (arguments_.command) {
      case Command::kDemo:
        return RunDemo();
      case Command::kAnalyze:
        return RunAnalyze();
      case Command::kInspect:
        if (const auto model = SummarizeModel(arguments_.table)) return Print(*model, {});
        return Print(Inspect(Read(), arguments_.job.roles, context_), {});
      case Command::kTrain:
        return RunTrain();
      case Command::kScore:
        return RunScore();
      case Command::kEvaluate:
        return Print(ChurnModel::Load(arguments_.model)
                         .Evaluate(*Open(),
                                   {arguments_.job.campaign.money, arguments_.by,
                                    arguments_.job.campaign.as_of},
                                   context_),
                     {});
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
      case Command::kNetworkQuery:
        return RunNetworkQuery();
      case Command::kNetworkSample:
        return RunNetworkSample();
      case Command::kNetworkExport:
        return RunNetworkExport();
      case Command::kNetworkTest:
        return Print(TestIndependence(Read(), arguments_.column, arguments_.other_column,
                                      arguments_.given, arguments_.job.train.network),
                     {});
    }
  }

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  using Clock = std::chrono::steady_clock;

  Table Read() { return ReadTable(arguments_.table, OptionsForFirst(arguments_), context_); }

  std::unique_ptr<TableSource> Open() {
    return OpenTable(arguments_.table, arguments_.read, context_);
  }

  const std::string& CheckedOutput() {
    if (arguments_.json && arguments_.output == "-")
      Fail("--json and -o - both need standard output. Write to a file.");
    CheckDestination(arguments_.output, inputs_);
    return arguments_.output;
  }

  // The paths of the named files in the output folder, which need not exist yet.
  std::vector<std::string> CheckedPaths(std::vector<std::string> names) {
    CheckDestinationFolder(arguments_.output, names, inputs_);
    for (std::string& name : names) name = std::filesystem::path(arguments_.output) / name;
    return names;
  }

  void CreateFolder() const {
    std::error_code error;
    std::filesystem::create_directories(arguments_.output, error);
    if (error) Fail("Cannot create {}: {}.", arguments_.output, error.message());
  }

  void RunStudy() {
    const std::vector<std::string> paths = CheckedPaths({"study.html", "study.json"});
    StudyOptions options = arguments_.study;
    options.progress_folder = std::filesystem::path(arguments_.output) / "study-progress";
    const StudySummary study = Study(Read(), arguments_.job.roles, options, context_);
    Publish(study, paths);
  }

  void RunAudit() {
    const std::vector<std::string> paths = CheckedPaths({"audit.html", "audit.json"});
    Table train = Read();
    const Table holdout = ReadTable(
        arguments_.holdout, OptionsLike(train, arguments_.holdout, arguments_.read), context_);
    const Table synthetic =
        ReadTable(arguments_.synthetic, OptionsForSynthetic(train, arguments_), context_);
    const AuditSummary audit =
        Audit(std::move(train), holdout, synthetic, arguments_.job.roles, context_);
    Publish(audit, paths);
    passed_ = !arguments_.check || audit.Outcome() == AuditOutcome::kPass;
  }

  // Writes a page and its JSON to the two paths.
  template <typename Summary>
  void Publish(const Summary& summary, const std::vector<std::string>& paths) {
    CreateFolder();
    OutputFile page(paths[0]);
    OutputFile json(paths[1]);
    const RunRecord run = RecordForPage();
    page.Write(ToHtml(summary, run));
    json.Write(ToJson(summary, run));
    CommitTogether(paths, {}, json, page);
    Print(summary, paths, run);
  }

  CampaignOptions Campaign() {
    CampaignOptions campaign = arguments_.job.campaign;
    if (!arguments_.exclude.empty())
      campaign.exclude =
          ReadList(arguments_.exclude, {.encoding = arguments_.read.encoding}, context_);
    return campaign;
  }

  std::vector<std::string> AnalysisPaths(bool with_calls) {
    std::vector<std::string> names = {"report.html", "report.json", "scores.csv", "synthetic.csv",
                                      "model.churn"};
    if (with_calls) names.emplace_back("calls.csv");
    return CheckedPaths(names);
  }

  void RunDemo() {
    constexpr size_t kPastRows = 5000;
    constexpr size_t kCurrentRows = 2000;
    const std::vector<std::string> paths = AnalysisPaths(/*with_calls=*/true);
    const Table all = SimulateCustomers(kPastRows + kCurrentRows, arguments_.seed);
    const RowList rows = AllRows(all.rows());
    Table current = Take(all, std::span(rows).subspan(kPastRows));
    current.name = "Today's simulated table";
    current.columns.pop_back();
    CampaignOptions campaign = Campaign();
    if (campaign.money.value.empty())
      campaign.money = {"monthly_charge", campaign.money.cost.value_or(8),
                        campaign.money.save_rate.value_or(kUsualSaveRate)};
    AnalyzeTo(paths, Take(all, std::span(rows).first(kPastRows)), campaign,
              OpenTable(current, context_).get());
  }

  void RunAnalyze() {
    const std::string& location = arguments_.current;
    const std::vector<std::string> paths = AnalysisPaths(/*with_calls=*/!location.empty());
    const CampaignOptions campaign = Campaign();
    Table table = Read();
    std::unique_ptr<TableSource> current;
    if (!location.empty()) {
      current = OpenTable(location, OptionsForCurrent(table, arguments_), context_);
    } else if (const auto stale = std::filesystem::path(arguments_.output) / "calls.csv";
               exists(stale)) {
      context_.Warn(
          fmt::format("{} is from an earlier run; --score writes a new one.", stale.string()));
    }
    AnalyzeTo(paths, std::move(table), campaign, current.get());
  }

  void AnalyzeTo(std::vector<std::string> paths, Table table, const CampaignOptions& campaign,
                 TableSource* current) {
    Analysis analysis =
        Analyze(std::move(table), {arguments_.job.roles, arguments_.job.train, campaign}, context_,
                current);
    const std::string drawing = DrawForPage(analysis.summary.network.graph, context_);

    CreateFolder();
    OutputFile page(paths[0]);
    OutputFile json(paths[1]);
    TableFile scores(paths[2], context_, arguments_.write);
    std::optional<TableFile> synthetic;
    if (!analysis.synthetic.columns.empty())
      synthetic.emplace(paths[3], context_, arguments_.write).Write(analysis.synthetic);
    OutputFile model(paths[4]);
    std::optional<TableFile> calls;
    if (current != nullptr)
      calls.emplace(paths[5], context_, arguments_.write).Write(analysis.calls);
    scores.Write(analysis.scores);
    model.Write(analysis.model.Serialize());
    const RunRecord run = RecordForPage();
    page.Write(ToHtml(analysis.summary, drawing, run));
    json.Write(ToJson(analysis.summary, run));
    CommitTogether(paths, {&synthetic, &calls}, scores, model, json, page);
    if (!synthetic) {
      // An earlier run's copy would pass for this one's.
      std::filesystem::remove(paths[3]);
      paths.erase(paths.begin() + 3);
    }
    Print(analysis.summary, paths, run);
    if (arguments_.check && analysis.summary.score) passed_ = analysis.summary.score->Passes();
  }

  void RunTrain() {
    const std::string& path = CheckedOutput();
    const Training training = Train(Read(), arguments_.job.roles, arguments_.job.train, context_);
    Save(path, training.model.Serialize());
    Print(training.summary, {path});
  }

  void RunScore() {
    TableFile scores(CheckedOutput(), context_, arguments_.write);
    std::vector<std::string> written = {arguments_.output};
    std::optional<TableFile> calls;
    if (const std::string& path = arguments_.calls; !path.empty()) {
      if (path == "-" ||
          std::filesystem::weakly_canonical(std::filesystem::absolute(path)) ==
              std::filesystem::weakly_canonical(std::filesystem::absolute(arguments_.output)))
        Fail("--calls needs a file of its own.");
      CheckDestination(path, inputs_);
      calls.emplace(written.emplace_back(path), context_, arguments_.write);
    }
    const ChurnModel model = ChurnModel::Load(arguments_.model);
    const ScoringSummary summary =
        model.Score(*Open(), Campaign(), scores, context_, calls ? &*calls : nullptr);
    CommitTogether(written, {&calls}, scores);
    Print(summary, written);
    passed_ = !arguments_.check || summary.Passes();
  }

  void RunFit() {
    const std::string& path = CheckedOutput();
    const Synthesizer synthesizer =
        FitSynthesizer(Read(), arguments_.job.roles, arguments_.job.train.generator, context_);
    Save(path, synthesizer.Serialize());
    Print(synthesizer.summary(), {path});
  }

  void RunSample() {
    TableFile rows(CheckedOutput(), context_, arguments_.write);
    const Synthesizer synthesizer = Synthesizer::Load(arguments_.model);
    SampleOptions options = arguments_.sample;
    options.where = SplitGiven("--where", arguments_.given, synthesizer.columns());
    synthesizer.Sample(options, rows, context_);
    Commit(rows);
    Print(SamplingSummary{arguments_.sample.rows}, {arguments_.output});
  }

  [[nodiscard]] BayesianNetwork LoadNetwork() const {
    return BayesianNetwork::Load(arguments_.model, arguments_.read.encoding);
  }

  void RunNetworkLearn() {
    const std::string& path = CheckedOutput();
    const bool exported = IsExportName(path);
    const NetworkLearning learning =
        LearnNetwork(Read(), arguments_.job.roles, arguments_.job.train.network, context_);
    Save(path,
         exported ? ExportAs(path, learning.network, context_) : learning.network.Serialize());
    Print(learning.summary, {path});
  }

  void RunNetworkQuery() {
    const BayesianNetwork network = LoadNetwork();
    Print(network.Query(arguments_.column,
                        SplitGiven("--given", arguments_.given, network.graph().nodes), context_),
          {});
  }

  void RunNetworkSample() {
    TableFile rows(CheckedOutput(), context_, arguments_.write);
    LoadNetwork().Sample(arguments_.sample.rows, rows, context_);
    Commit(rows);
    Print(SamplingSummary{arguments_.sample.rows, /*from_network=*/true}, {arguments_.output});
  }

  void RunNetworkExport() {
    const std::string& path = CheckedOutput();
    const BayesianNetwork network = LoadNetwork();
    Save(path, ExportAs(path, network, context_));
    Print(network.graph(), {path});
  }

  void Save(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.Write(bytes);
    Commit(file);
  }

  template <typename File>
  void Commit(File& file) {
    CommitTogether({}, {}, file);
  }

  // No file replaces an earlier one until all are safely on the disk.
  template <typename... Files>
  void CommitTogether(std::span<const std::string> paths,
                      std::vector<std::optional<TableFile>*> extras, Files&... files) {
    std::erase_if(extras, [](const auto* extra) { return !extra->has_value(); });
    (files.Close(), ...);
    for (auto* extra : extras) extra->value().Close();
    const CommitLock lock(paths);
    context_.ThrowIfCancelled();
    (files.Commit(), ...);
    for (auto* extra : extras) extra->value().Commit();
  }

  [[nodiscard]] RunRecord Record() const {
    RunRecord run{context_.seconds(), context_.warnings()};
    run.seconds["total"] = std::chrono::duration<double>(Clock::now() - started_).count();
    return run;
  }

  [[nodiscard]] RunRecord RecordForPage() const {
    std::vector<RunRecord::Input> inputs;
    for (const std::string& input : inputs_) {
      if (!input.empty()) inputs.push_back({LocationName(input), Sha256OfFile(input, context_)});
    }
    RunRecord run = Record();
    run.inputs = std::move(inputs);
    run.command = arguments_.words;
    return run;
  }

  template <typename Summary>
  void Print(const Summary& summary, const std::vector<std::string>& written,
             const std::optional<RunRecord>& run = std::nullopt) {
    if (arguments_.json) return Say(ToJson(summary, run.value_or(Record())), written);
    if (arguments_.quiet) return;
    if (arguments_.output == "-" || arguments_.output == "/dev/stdout")
      return console_.OnNote(Trim(ToText(summary, std::string::npos)));
    std::string text = ToText(summary, TerminalWidth(STDOUT_FILENO));
    for (const std::string& path : written) text += fmt::format("Wrote {}\n", Printable(path));
    Say(text, written);
  }

  // Exit 2 promises that no file was replaced.
  void Say(std::string_view text, const std::vector<std::string>& written) {
    try {
      WriteFile("-", text);
    } catch (const InputError& error) {
      if (written.empty()) throw;
      context_.Warn(
          fmt::format("{} The summary is lost, but the files are written.", error.what()));
    }
  }

  const Arguments& arguments_;
  std::array<std::string, 6> inputs_;
  bool passed_ = true;
  Clock::time_point started_ = Clock::now();
  Console console_;
  Context context_;
};

}  // namespace

bool RunCommand(const Arguments& arguments) {
  Runner runner(arguments);
  runner.Run();
  return runner.passed();
}

}  // namespace churnlab::cli
