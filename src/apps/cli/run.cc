#include "apps/cli/run.h"

#include <unistd.h>

#include <filesystem>
#include <list>

#include "apps/cli/console.h"
#include "base/fail.h"
#include "base/output_file.h"
#include "report/render.h"

namespace churnlab::cli {
namespace {

namespace fs = std::filesystem;

// Keeps a job's outputs in files. None replaces an earlier one until all are safely on the disk.
class FileWorkspace final : public Workspace {
 public:
  FileWorkspace(const Request& request, const ClassifierFactories& factories, Observer& observer)
      : Workspace(request, {.factories = factories}, observer), inputs_(request.Inputs()) {}

  void ExpectFile(const std::string& name, const std::string& path) override {
    if (settings().json && path == "-" && files_.empty())
      Fail("--json and -o - both need standard output. Write to a file.");
    const auto whole = [](const std::string& one) {
      return fs::weakly_canonical(fs::absolute(one));
    };
    for (const File& earlier : files_) {
      if (path == "-" || whole(path) == whole(earlier.path))
        Fail("{} needs a file of its own.", Spell(name == ".html" ? "page" : name));
    }
    if (path != settings().output && !settings().output.empty() &&
        whole(path) == whole(settings().output))
      Fail("{} is the database. Write to another file.", path);
    CheckDestination(path, inputs_);
    files_.emplace_back(name, path);
  }

  void ExpectFolder(const std::vector<std::string>& files) override {
    CheckDestinationFolder(settings().output, files, inputs_);
    in_folder_ = true;
    for (const fs::path file : files) {
      const bool is_report = file.extension() == ".html" || file.extension() == ".json";
      const fs::path name = file.extension() == ".churn" ? "model" : file.stem();
      files_.emplace_back(is_report ? file.extension() : name, InFolder(file));
    }
  }

  [[nodiscard]] std::string InFolder(const std::string& entry) const override {
    return fs::path(settings().output) / entry;
  }

  TableSink& Output(const std::string& name) override {
    CreateFolder();
    File& file = *std::ranges::find(files_, name, &File::name);
    return file.table.emplace(file.path, context(), settings().write);
  }

  void EndOnCancel(std::chrono::seconds needed) override {
    ends_on_cancel_ = true;
    AllowTimeToStop(needed);
  }

  // Returns the JSON document.
  std::string Commit(const JobResult& result) {
    CreateFolder();
    for (File& file : files_) {
      if (file.table) file.table->Close();
    }
    const Documents documents = Render(result.summary, *this);
    std::vector<std::string> paths;
    for (File& file : files_) {
      paths.push_back(file.path);
      if (file.name == ".html") file.Fill(documents.html);
      if (file.name == ".json") file.Fill(documents.json);
      if (file.name == "document") file.Fill(result.document);
      if (file.name == "model") file.Fill(Serialize(result.model));
    }
    const CommitLock lock(paths);
    if (!ends_on_cancel_) context().ThrowIfCancelled();
    // Renaming files seldom fails, and a transaction may.
    if (std::string table = CommitDatabase(); !table.empty()) written_.push_back(std::move(table));
    for (File& file : files_) {
      if (file.table) file.table->Commit();
      if (file.bytes) file.bytes->Commit();
      if (file.table || file.bytes) {
        written_.push_back(file.path);
      } else {
        // An earlier run's file would pass for this one's.
        fs::remove(file.path);
      }
    }
    return documents.json;
  }

  [[nodiscard]] const std::vector<std::string>& written() const { return written_; }

 private:
  struct File {
    File(std::string output, std::string where) : name(std::move(output)), path(std::move(where)) {}
    void Fill(std::string_view content) {
      OutputFile& file = bytes.emplace(path);
      file.Write(content);
      file.Close();
    }

    std::string name, path;
    std::optional<TableFile> table;
    std::optional<OutputFile> bytes;
  };

  static std::string Serialize(const AnyModel& model) {
    if (const auto* churn = std::get_if<ChurnModel>(&model)) return churn->Serialize();
    if (const auto* generator = std::get_if<Synthesizer>(&model)) return generator->Serialize();
    if (const auto* lifetimes = std::get_if<LifetimeModel>(&model)) return lifetimes->Serialize();
    return std::get<BayesianNetwork>(model).Serialize();
  }

  void CreateFolder() const {
    std::error_code error;
    if (in_folder_) fs::create_directories(settings().output, error);
    if (error) Fail("Cannot create {}: {}.", settings().output, error.message());
  }

  std::vector<std::string> inputs_;
  bool in_folder_ = false;
  bool ends_on_cancel_ = false;
  std::list<File> files_;
  std::vector<std::string> written_;
};

}  // namespace

bool RunRequest(const Request& request, const ClassifierFactories& factories) {
  const Settings& settings = request.settings;
  Console console(settings.quiet);
  FileWorkspace files(request, factories, console);
  const JobResult result = request.run(files);
  std::string text = files.Commit(result);
  const bool passed = !settings.check || result.passed;
  if (!settings.json) {
    if (settings.quiet) return passed;
    if (settings.output == "-" || settings.output == "/dev/stdout") {
      console.OnNote(Trim(ToText(result.summary, std::string::npos)));
      return passed;
    }
    text = ToText(result.summary, TerminalWidth(STDOUT_FILENO));
    for (const std::string& path : files.written()) text += "Wrote " + Printable(path) + '\n';
  }
  try {
    WriteFile("-", text);
  } catch (const InputError& error) {
    // Exit 2 promises that no file was replaced.
    if (files.written().empty()) throw;
    console.OnWarning(
        fmt::format("{} The summary is lost, but the files are written.", error.what()));
  }
  return passed;
}

}  // namespace churnlab::cli
