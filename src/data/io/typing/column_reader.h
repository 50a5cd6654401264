#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/io/typing/raw_table.h"
#include "data/io/typing/stored_values.h"
#include "data/io/typing/survey.h"

namespace churnlab {

// What all the number and date columns of a file say about its notation.
struct FileEvidence {
  Evidence marks;
  Evidence orders;

  void Merge(const FileEvidence& other) {
    marks.Merge(other.marks);
    orders.Merge(other.orders);
  }
};

// Cells that were read as missing although they held something.
struct Losses {
  size_t rows = 0;
  std::string first_place{};
  std::vector<std::string> examples{};

  void Merge(const Losses& other);
  // `kind` completes "that is not ...": "a number".
  [[nodiscard]] std::string Describe(const std::string& column, std::string_view kind) const;
};

// Turns one raw column into a typed one. Readers of different columns may run at the same time.
class ColumnReader {
 public:
  ColumnReader(RawTable& table, size_t index, std::span<const std::string> missing);

  [[nodiscard]] ColumnType InferType();
  // This column's evidence, given that it has that type.
  FileEvidence Testify(ColumnType type);

  // Reads the cells as `type`, and learns the column's levels or written form. `saved` is the
  // column's spec at training, if there was one: its notation holds unless the cells contradict it.
  Column Read(ColumnType type, const ReadOptions& options, const FileEvidence& file,
              const ColumnSpec* saved = nullptr);
  // Reads a category with the levels that it had at training. Others are missing.
  Column ReadLevels(const ColumnSpec& saved);

  // What the cells say about the notation of that type; null for a type that has none.
  const Evidence* Notation(ColumnType type);
  [[nodiscard]] const Losses& losses() const { return losses_; }
  // Assumptions that the user should know of.
  [[nodiscard]] const std::vector<std::string>& doubts() const { return doubts_; }

 private:
  [[nodiscard]] const std::string& name() const { return table_.names()[index_]; }
  [[nodiscard]] RawColumn& raw() const { return table_.column(index_); }
  // Stored numbers and dates stay so only if that is the type they get. Otherwise they are parsed.
  void Expect(ColumnType type);
  [[nodiscard]] ColumnType StoredType() const;
  const NumberSurvey& numbers();
  const DateSurvey& dates();
  [[nodiscard]] std::string_view Labelled(const Entry& entry) const;
  [[nodiscard]] std::string Example(const Tally& tally) const;
  void Lose(size_t entry);

  char ChooseDecimalMark(const ReadOptions& options, const Evidence& file, const ColumnSpec* saved);
  void ChooseDateOrder(const ReadOptions& options, const Evidence& file, const ColumnSpec* saved,
                       ColumnSpec& spec);
  std::optional<DateOrder> SettledDateOrder(const ColumnSpec* saved);
  // Refuses to guess for a feature of a model.
  DateOrder GuessDateOrder(const Evidence& file, const ColumnSpec* saved);
  void ReadNumbers(char mark, bool strict, const ColumnSpec* saved, Column& column);
  void ReadDates(const ColumnSpec* saved, Column& column);
  void ReadCategory(const ReadOptions& options, Column& column) const;

  RawTable& table_;
  size_t index_;
  std::span<const std::string> missing_;
  // For stored values, the entries are these.
  std::vector<Specimen> specimens_;
  std::vector<Entry> entries_;
  std::optional<NumberSurvey> numbers_;
  std::optional<DateSurvey> dates_;
  Losses losses_;
  std::vector<std::string> doubts_;
};

}  // namespace churnlab
