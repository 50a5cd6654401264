#include "fuzz/targets.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "analysis/serving/served_model.h"
#include "base/store/zip.h"
#include "base/text.h"
#include "churnlab/error.h"
#include "churnlab/lifetime.h"
#include "churnlab/network.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/text/text_formats.h"
#include "data/io/typing/date_parser.h"
#include "data/io/typing/duration_parser.h"
#include "data/table/cell_format.h"
#include "data/table/collector.h"
#include "data/table/number_parser.h"
#include "models/bayes/formats/formats.h"
#include "models/predict/churn_model.h"
#include "models/synth/rules/declared.h"

namespace churnlab::fuzz {
namespace {

void Check(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error(promise);
}

void CheckCells(const Table& table) {
  for (const Column& column : table.columns) {
    Check(column.size() == table.rows(), "columns are equally long");
    for (size_t row = 0; row < table.rows(); ++row) {
      const std::string text = column.Text(row);
      Check(ValidUtf8Length(text) == text.size(), "cells are UTF-8");
    }
  }
}

// Whole, then in batches through the schema, then screened.
void ReadEveryWay(const RowReader& read, const ReadOptions& options) {
  Context context(0, 1);
  const Table table = ReadTable(read, "input", options, context);
  CheckCells(table);
  Schema schema;
  for (const Column& column : table.columns) schema.columns.push_back(column.spec);
  OpenTable(read, "input", options, context)->ForEachBatch(schema, CheckCells);
  Inspect(table, {}, context);
}

RowReader AsText(const std::string& bytes) {
  return [&](const ReadJob& job) {
    std::istringstream stream(bytes);
    ReadTextFile([&](char* to, size_t most) { return stream.read(to, most).gcount(); }, job);
  };
}

void ReadAnyText(const std::string& bytes) {
  // The length picks the options, so that an input stays an ordinary file.
  const std::array<ReadOptions, 8> options = {{{},
                                               {},
                                               {},
                                               {},
                                               {.encoding = "windows-1252"},
                                               {.delimiter = ';', .decimal = ','},
                                               {.date_order = DateOrder::kMonthFirst},
                                               {.header_row = 1, .missing = {"-"}}}};
  ReadEveryWay(AsText(bytes), options.at(bytes.size() % options.size()));
}

// All that a user could see of reading it: whole, and then in batches through its schema.
std::string OutcomeOfReading(const std::string& bytes, size_t piece_bytes) {
  const RowReader read = [&](const ReadJob& job) {
    std::istringstream stream(bytes);
    TextStream text([&](char* to, size_t most) { return stream.read(to, most).gcount(); }, job);
    ReadDelimited(text, ',', job, piece_bytes);
  };
  Context context(0, 2);
  std::string outcome;
  const auto add = [&](const Table& table) {
    for (const Column& column : table.columns)
      outcome += column.spec.name + static_cast<char>(column.spec.type);
    for (size_t row = 0; row < table.rows(); ++row) {
      for (const Column& column : table.columns) outcome += column.Text(row) + '|';
    }
  };
  try {
    const Table table = ReadTable(read, "input", {}, context);
    add(table);
    Schema schema;
    for (const Column& column : table.columns) schema.columns.push_back(column.spec);
    TableCollector again;
    OpenTable(read, "input", {}, context)->ForEachBatch(schema, [&](const Table& batch) {
      again.Write(batch);
    });
    add(again.table);
  } catch (const InputError& error) {
    return error.what();
  }
  for (const std::string& warning : context.warnings()) outcome += warning;
  return outcome;
}

void ReadBothWays(const std::string& bytes) {
  Check(OutcomeOfReading(bytes, 64 + bytes.size() % 500) == OutcomeOfReading(bytes, 0),
        "reading in bulk gives what reading each record gives");
}

void ReadRequest(const std::string& bytes) {
  static const ServedModel kModel(
      ChurnModel::Load(CHURNLAB_TESTS "/released/format-2/models/churn-stack").Serialize(), {});
  const ServedModel::Answer answer = kModel.Score(bytes);
  const auto reply = nlohmann::json::parse(answer.json, nullptr, /*allow_exceptions=*/false);
  Check(reply.is_object() && reply["scores"].size() == answer.rows,
        "an answer is JSON, with a score for each row");
  for (const auto& score : reply["scores"])
    Check(score["churn_probability"] >= 0 && score["churn_probability"] <= 1,
          "a risk is a probability");
}

void ReadLog(const std::string& bytes) {
  Context context(0, 1);
  TableCollector rows;
  const LogSummary summary = MakeFeatures(
      {{{"input", {}, AsText(bytes)}}, bytes.size() % 2 == 0 ? "7d" : "1m"}, {}, rows, context);
  CheckCells(rows.table);
  Check(summary.rows == rows.table.rows(), "the summary counts the rows");
}

void ReadXlsx(const std::string& bytes) {
  const ZipReader zip("input", "workbook", bytes);
  ReadEveryWay([&](const ReadJob& job) { ReadWorkbook(zip, job); }, {});
}

void ReadOldWorkbook(const std::string& bytes) {
  ReadEveryWay([&](const ReadJob& job) { ReadXls(bytes, job); }, {});
}

void ReadNumber(const std::string& cell, char mark) {
  const std::optional<ParsedNumber> number = ParseNumber(cell, mark);
  if (!number) return;
  Check(std::isfinite(number->value), "numbers are finite");
  const auto again = ParseNumber(FormatNumber(number->value), '.');
  Check(again && again->value == number->value, "a written number reads back");
  RoundToWrittenForm({.decimals = number->needed_decimals}, number->value);
}

void ReadDate(const std::string& cell, DateOrder order) {
  const std::optional<WrittenDate> date = ScanDate(cell);
  const std::optional<double> seconds = date ? ResolveDate(*date, order) : std::nullopt;
  if (!seconds) return;
  DateHabits habits;
  habits.Observe(*date, order);
  const std::string written = FormatDate(*seconds, DatePattern(*date, order, habits));
  const std::optional<WrittenDate> again = ScanDate(written);
  Check(again && std::abs(ResolveDate(*again, order).value_or(NAN) - *seconds) < 1,
        "a written date reads back: " + cell + " became " + written);
}

// One cell on each line.
void ReadCells(const std::string& bytes) {
  std::istringstream lines(bytes.substr(0, std::min(ValidUtf8Length(bytes), bytes.find('\0'))));
  for (std::string line; std::getline(lines, line);) {
    const std::string cell(Trim(line));
    IsCode(cell);
    Check(std::isfinite(ParseDuration(cell).value_or(0)), "durations are finite");
    for (const char mark : {'.', ','}) ReadNumber(cell, mark);
    for (const auto order : {DateOrder::kDayFirst, DateOrder::kMonthFirst, DateOrder::kYearFirst})
      ReadDate(cell, order);
    for (const bool date : {false, true}) ParseValue(cell, date);
  }
}

void Use(const BayesianNetwork& network) {
  Context context(0, 1);
  TableCollector rows;
  network.Sample(3, rows, context);
  CheckCells(rows.table);
  const std::vector<std::string> nodes = network.graph().nodes;
  const Given known{nodes.back(), rows.table.columns.back().Text(0)};
  double sum = 0;
  for (const auto& [level, share] : network.Query(nodes.front(), {known}, context).levels)
    sum += share;
  Check(std::abs(sum - 1) < 1e-6, "a posterior adds up to 1");
  for (const auto format : {NetworkFormat::kBif, NetworkFormat::kXmlBif, NetworkFormat::kHugin}) {
    const std::string text = network.Export(format);
    try {
      Check(ParseNetwork(text, "export").nodes.size() == nodes.size(), "an export has every node");
    } catch (const InputError& error) {
      Check(false, std::string("an export reads back: ") + error.what());
    }
  }
}

template <Network (*kParse)(std::string_view, const std::string&)>
void ReadNetwork(const std::string& bytes) {
  const Network network = kParse(bytes.substr(0, ValidUtf8Length(bytes)), "input");
  Use(BayesianNetwork::Deserialize(ModelWriter::Pack("network", [&](ModelWriter out) {
    out.Child("options").Put("structure", std::string());
    network.Save(out.Child("network"));
  })));
}

void Use(const ChurnModel& model) {
  Context context(0, 1);
  static const Table kCustomers = ReadTable(CHURNLAB_TESTS "/released/today.csv", {}, context);
  TableCollector scores;
  if (ChurnModel::Parts::Of(model).logs) {
    ScoreLogs(model, {{{CHURNLAB_TESTS "/released/orders.csv"}}}, {}, scores, context);
  } else {
    model.Score(*OpenTable(kCustomers, context), {}, scores, context);
  }
  CheckCells(scores.table);
  for (const double risk : scores.table.Get("churn_probability").numbers)
    Check(risk >= 0 && risk <= 1, "a risk is a probability");
}

void Use(const LifetimeModel& model) {
  Context context(0, 1);
  TableCollector rows;
  if (model.IsOfShop()) {
    ScoreBuyers(model, {{{CHURNLAB_TESTS "/released/orders.csv"}}}, {}, rows, context);
  } else {
    model.Score(*OpenTable(CHURNLAB_TESTS "/released/today.csv", {}, context), {}, rows, context);
  }
  CheckCells(rows.table);
}

void Use(const Synthesizer& synthesizer) {
  Context context(0, 1);
  TableCollector rows;
  const bool whole = synthesizer.summary().draws_histories;
  synthesizer.Sample({.rows = whole ? 0U : 3U, .sampling_steps = 2, .customers = whole ? 3U : 0U},
                     rows, context);
  CheckCells(rows.table);
}

void ReadModel(const std::string& bytes) {
  const std::string manifest = ZipReader("input", "model", bytes).ReadAll("manifest.json");
  if (manifest.find("\"churn\"") != std::string::npos) return Use(ChurnModel::Deserialize(bytes));
  if (manifest.find("\"generator\"") != std::string::npos)
    return Use(Synthesizer::Deserialize(bytes));
  if (manifest.find("\"lifetime\"") != std::string::npos)
    return Use(LifetimeModel::Deserialize(bytes));
  Use(BayesianNetwork::Deserialize(bytes));
}

// One rule on each line.
void ReadRules(const std::string& bytes) {
  const std::vector<ColumnSpec> specs = {{"a"},
                                         {"a b"},
                                         {"2"},
                                         {"start", ColumnType::kDate},
                                         {"end", ColumnType::kDate},
                                         {"plan", ColumnType::kCategory}};
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    const DeclaredRule rule = DeclaredRule::Parse(line, specs);
    Check(!rule.operands.empty() && std::ranges::max(rule.operands) < specs.size(),
          "a rule ties known columns");
    Check(AllFinite(rule.formula.weights) && std::isfinite(rule.formula.offset),
          "a rule's numbers are finite");
    Check(!rule.formula.Describe(specs, rule.result).empty(), "a formula has words");
  }
}

constexpr std::array kTargets = {
    Target{"csv", "fuzz/seeds/csv", ReadAnyText},
    Target{"bulk", "fuzz/seeds/bulk", ReadBothWays},
    Target{"request", "fuzz/seeds/request", ReadRequest},
    Target{"aligned", "fuzz/seeds/aligned", ReadAnyText},
    Target{"arff", "fuzz/seeds/arff", ReadAnyText},
    Target{"json", "fuzz/seeds/json", ReadAnyText},
    Target{"cells", "fuzz/seeds/cells", ReadCells},
    Target{"log", "fuzz/seeds/log", ReadLog},
    Target{"xlsx", "fuzz/seeds/xlsx", ReadXlsx},
    Target{"xls", "fuzz/seeds/xls", ReadOldWorkbook},
    Target{"bif", "fuzz/seeds/bif", ReadNetwork<ParseBif>},
    Target{"xmlbif", "fuzz/seeds/xmlbif", ReadNetwork<ParseXmlBif>},
    Target{"hugin", "fuzz/seeds/hugin", ReadNetwork<ParseHugin>},
    Target{"rules", "fuzz/seeds/rules", ReadRules},
    Target{"model", "released/format-1/models", ReadModel},
    Target{"model2", "released/format-2/models", ReadModel},
};

}  // namespace

std::span<const Target> Targets() { return kTargets; }

bool Accepts(const Target& target, const std::string& bytes) {
  try {
    target.read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace churnlab::fuzz
