#include "jobs/table_options.h"

#include <filesystem>

#include "analysis/screening/target.h"
#include "base/fail.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

char ParseDelimiter(const std::string& word) {
  if (word.size() == 1 && std::string_view("\"\r\n").find(word[0]) == std::string_view::npos)
    return word[0];
  return OptionList::Pick<char>("delimiter", word,
                                {{"comma", ','},
                                 {"semicolon", ';'},
                                 {"tab", '\t'},
                                 {"\\t", '\t'},
                                 {"pipe", '|'},
                                 {"space", ' '}});
}

}  // namespace

ReadOptions TableInput::Options() const {
  ReadOptions options = read;
  // An identifier must come back exactly as written.
  if (!roles.id.empty()) options.type[roles.id] = ColumnType::kText;
  options.wanted_column = [target = Fold(roles.target)](std::string_view heading) {
    return target.empty() ? NamesChurn(heading) : Fold(heading) == target;
  };
  return options;
}

ReadOptions OptionsLike(const Table& first, const std::string& location, ReadOptions options) {
  if (!Fold(std::filesystem::path(location).extension().string()).starts_with(".xls"))
    options.sheet.clear();
  options.query.clear();
  options.wanted_column = NamesChurn;
  options.like = SchemaOf(first).columns;
  return options;
}

TableInput& AddTable(OptionList options) {
  auto& table = options.New<TableInput>();
  options
      .Text(
          "table", "TEXT",
          "CSV or other text, JSON, ARFF, .xlsx or .xls (also compressed, or - for standard "
          "input), Parquet (a file or a folder), SPSS, Stata, SAS, SQLite, or a postgresql:// URL",
          table.location, OptionType::kTable)
      .Positional();
  AddReading(options, table.read);
  return table;
}

TableInput& AddScreenedTable(OptionList options) {
  TableInput& table = AddTable(options);
  AddRoles(options, table.roles);
  return table;
}

OptionList AddReading(OptionList options, ReadOptions& read) {
  using enum DateOrder;
  using Word = const std::string&;
  constexpr OptionType kWord = OptionType::kText;
  OptionList list = options.Under("Reading");
  list.Text("sheet", "NAME", "The workbook's sheet", read.sheet)
      .Default("the one with the target, or the fullest");
  list.Text("encoding", "NAME", "The text's encoding, such as windows-1252 or gb18030",
            read.encoding)
      .Default("UTF-8");
  list.Add("delimiter", kWord, "CHAR", "One character, or tab",
           [&](Word word) { read.delimiter = ParseDelimiter(word); });
  list.Add("decimal", kWord, "MARK", "The decimal mark: . or ,", [&](Word word) {
    read.decimal = OptionList::Pick<char>("decimal", word,
                                          {{".", '.'}, {",", ','}, {"point", '.'}, {"comma", ','}});
  });
  list.Add("date-order", kWord, "dmy|mdy|ymd", "How to read a date such as 01/02/03",
           [&](Word word) {
             read.date_order = OptionList::Pick<DateOrder>(
                 "date-order", Fold(word),
                 {{"dmy", kDayFirst}, {"mdy", kMonthFirst}, {"ymd", kYearFirst}});
           });
  list.Whole("header-row", "The line or row of the column names, from 1", read.header_row);
  list.Texts("missing", "TOKEN", "A cell text that means missing", read.missing);
  list.Text("query", "SQL", "The rows to read from a database", read.query);
  list.Add("type", OptionType::kPairs, "COL=TYPE", "Read a column as number, category or date",
           [&](Word word) {
             using enum ColumnType;
             const size_t equals = word.rfind('=');
             if (equals == std::string::npos)
               Fail("[[type]] takes COLUMN=TYPE, not {}.", Quote(word));
             read.type[word.substr(0, equals)] = OptionList::Pick<ColumnType>(
                 "type", word.substr(equals + 1),
                 {{"number", kNumber}, {"category", kCategory}, {"date", kDate}});
           });
  return list;
}

void AddRoles(OptionList options, RoleOptions& roles) {
  OptionList list = options.Under("Roles");
  list.Text("target", "COL", "The column that says who left", roles.target).Default("guessed");
  list.Text("positive", "VALUE", "Its value for a customer who left", roles.positive)
      .Default("guessed");
  list.Text("id", "COL", "The customer's identifier", roles.id).Default("guessed");
  list.Texts("drop", "COL", "Leave a column out", roles.drop);
  list.Texts("keep", "COL", "Use a column that screening would set aside", roles.keep);
  list.Texts("personal", "COL", "Never learn from a column, and never publish its values",
             roles.personal);
  list.Text("group", "COL", "Keep rows with the same value on one side of every split",
            roles.group);
  list.Text("time", "COL", "Train on earlier periods and test on the latest", roles.time);
  list.Text("weight", "COL", "How many customers each row stands for", roles.weight);
  AddAsOf(list, roles.as_of);
}

void AddAsOf(OptionList options, std::string& as_of) {
  options
      .Text("as-of", "DATE", "Today, such as 2023-01-31: dates count as the time before it", as_of)
      .Default("the table's latest date");
}

}  // namespace churnlab
