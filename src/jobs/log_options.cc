#include "jobs/log_options.h"

#include <filesystem>

#include "analysis/screening/target.h"
#include "data/io/formats/files.h"

namespace churnlab {
namespace {

bool IsOnDisk(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool IsDatabase(const std::string& location) {
  return HasPart(location, "://") || FirstBytes(location).starts_with("SQLite format 3");
}

// A query as it is, or one for the table of that name, which may start with its schema.
std::string QueryFor(const std::string& part) {
  const std::string start = Fold(Printable(Trim(part)));
  if (start.starts_with("select ") || start.starts_with("with ")) return part;
  std::string query = "SELECT * FROM \"";
  for (const char c : part) query += c == '.' ? "\".\"" : std::string(c == '"' ? 2 : 1, c);
  return query + '"';
}

}  // namespace

std::pair<std::string, std::string> SplitPart(const std::string& word) {
  for (size_t mark = word.find('#'); mark != std::string::npos && !IsOnDisk(word);
       mark = word.find('#', mark + 1)) {
    const std::string location = word.substr(0, mark);
    // A password may hold the mark too.
    if (IsOnDisk(location) ||
        (HasPart(location, "://") && !HasPart(word.substr(mark, word.find(' ') - mark), '@')))
      return {location, word.substr(mark + 1)};
  }
  return {word, ""};
}

LogOptions LogInput::Resolve(const Workspace& workspace) const {
  const auto is_held = [&](const std::string& word) {
    return workspace.held().tables.contains(word);
  };
  const auto source_at = [&](const std::string& location, const std::string& part,
                             ReadOptions read) {
    if (!part.empty() && IsDatabase(location)) {
      read.query = QueryFor(part);
    } else if (!part.empty()) {
      read.sheet = part;
    }
    return LogSource{location, read, workspace.ReaderOf(location)};
  };
  const auto [first, first_part] = SplitPart(table->location);
  LogOptions logs = options;
  logs.sources = {source_at(first, first_part, table->read)};
  if (!events.empty()) logs.sources[0].read.wanted_column = NamesChurn;
  const bool has_parts = !is_held(first) && (HasPart(Fold(first), ".xls") || IsDatabase(first));
  const ReadOptions& like = table->read;
  const ReadOptions read{.encoding = like.encoding,
                         .decimal = like.decimal,
                         .date_order = like.date_order,
                         .missing = like.missing,
                         .type = like.type};
  for (const std::string& word : events) {
    auto [location, part] = SplitPart(word);
    if (has_parts && part.empty() && !IsOnDisk(word) && word != "-" && !HasPart(word, "://") &&
        !is_held(word))
      std::tie(location, part) = std::pair(first, word);
    if (location == first && !part.empty()) logs.sources[0].read.other_parts.push_back(part);
    logs.sources.push_back(source_at(location, part, read));
  }
  return logs;
}

LogInput& AddLogs(OptionList options, const TableInput& table) {
  auto& logs = options.New<LogInput>();
  logs.table = &table;
  OptionList list = options.Under("Logs");
  list.Texts(
      "events", "LOG",
      "A log, a panel or another customer table: a file, FILE#SHEET, or a sheet or table of TABLE",
      logs.events, OptionType::kTables);
  list.Add("horizon", OptionType::kText, "TIME",
           "How far ahead to predict from logs, or to count lifetimes: 90d, 12w or 3m",
           [&logs](const std::string& word) {
             Horizon::Parse(word);
             logs.options.horizon = word;
           });
  return logs;
}

LogInput& AddNewLogs(OptionList options, const TableInput& table) {
  LogInput& logs = AddLogs(options, table);
  options.Under("Logs")
      .Whole("snapshots", "The most dates to make rows for, today among them",
             logs.options.snapshots)
      .Default(logs.options.snapshots);
  return logs;
}

void AddAmount(OptionList options, LogInput& logs) {
  options.Under("Logs")
      .Text("value", "COL", "A log's amount", logs.options.amount)
      .Default("guessed");
}

void AddCallLapsed(OptionList options, LogInput& logs) {
  options.Under("Logs").Flag(
      "call-lapsed", "Also call those with no event in the last horizon, who count as having left",
      logs.options.call_lapsed);
}

}  // namespace churnlab
