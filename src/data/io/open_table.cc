#include <atomic>
#include <future>
#include <utility>

#include "base/byte_source.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "churnlab/io.h"
#include "data/io/formats/record.h"
#include "data/io/typing/column_reader.h"
#include "data/table/cell_format.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// Gathers rows, and passes them on a batch at a time in the schema's types. Given threads, it
// reads the next batch while the last one is typed and consumed.
class Batcher final : public RawTable {
 public:
  Batcher(const Schema& schema, const ReadOptions& options, Context& context,
          std::atomic<double>& fraction_read, const std::function<void(const Table&)>& consume)
      : RawTable(context, [&fraction_read](double fraction) { fraction_read = fraction; }),
        schema_(schema),
        options_(options),
        missing_(schema.missing),
        consume_(consume) {
    missing_.insert(missing_.end(), options.missing.begin(), options.missing.end());
  }

  void OnHeader(Header header) override {
    RawTable::OnHeader(std::move(header));
    std::vector<std::string> absent;
    for (const ColumnSpec& spec : schema_.columns) {
      if (const std::optional<size_t> index = FindName(names(), spec.name)) {
        wanted_.push_back({.spec = spec, .index = *index});
      } else if (spec.role == Role::kFeature) {
        absent.push_back(spec.name);
      }
    }
    if (!absent.empty()) {
      Fail(
          "{} lacks {}, which the model needs. It has {}. Add or rename the {}, or train again "
          "with [[drop]].",
          origin().name, QuoteList(absent), QuoteList(names()),
          absent.size() == 1 ? "column" : "columns");
    }
  }

  void OnRow(std::span<const Cell> cells, size_t position) override {
    RawTable::OnRow(cells, position);
    PassOnIfFull();
  }

  void OnColumns(const ColumnBatch& batch) override {
    RawTable::OnColumns(batch);
    PassOnIfFull();
  }

  void Finish() {
    RequireRows();
    if (pending_.valid()) pending_.get();
    if (rows() > 0) PassOn(TakeRows());
    for (const Wanted& column : wanted_) {
      if (!column.filled && column.spec.role == Role::kFeature) {
        context().Warn(fmt::format(
            "Column {} has no usable value in any row of {}, so the scores do without it.",
            Quote(column.spec.name), origin().name));
      }
      if (column.losses.rows == 0) continue;
      const ColumnType type = column.spec.type;
      context().Warn(column.losses.Describe(
          column.spec.name, type == ColumnType::kCategory ? "a level seen in training"
                                                          : fmt::format("a {}", Name(type))));
    }
  }

 private:
  struct Wanted {
    // Its notation follows what the batches so far have shown.
    ColumnSpec spec;
    size_t index;
    Losses losses{};
    // Cells have been passed on that another notation would have read otherwise.
    bool committed = false;
    bool doubted = false;
    bool filled = false;
  };

  void PassOnIfFull() {
    if (rows() * names().size() < kBatchCells) return;
    if (pending_.valid()) pending_.get();
    if (context().threads() == 1) return PassOn(TakeRows());
    pending_ = std::async(std::launch::async, &Batcher::PassOn, this, TakeRows());
  }

  void FollowNotation(const Evidence& cells, const ColumnSpec& read, Wanted& column) const {
    const bool dates = read.type == ColumnType::kDate;
    const bool shown = cells.only_first.any() || cells.only_second.any();
    if (!shown && !cells.ambiguous.any()) return;
    ColumnSpec& spec = column.spec;
    if (column.committed &&
        (dates ? spec.date_order != read.date_order : spec.decimal_comma != read.decimal_comma)) {
      Fail(
          "Column {} of {} shows another {} in later rows than was taken for earlier ones. Pass "
          "{}.",
          Quote(spec.name), origin().name, dates ? "order of day and month" : "decimal mark",
          Spell(dates ? "date-order" : "decimal"));
    }
    column.committed = column.committed || dates || cells.ambiguous.any();
    spec.decimal_comma = read.decimal_comma;
    spec.date_order = read.date_order;
  }

  void PassOn(RawTable raw) {
    // A reader takes stored values away, so a column that has two readers is shared as text.
    for (const Wanted& one : wanted_) {
      if (std::ranges::count(wanted_, one.index, &Wanted::index) > 1)
        raw.column(one.index).ToText();
    }
    std::vector<std::optional<ColumnReader>> readers(wanted_.size());
    std::vector<FileEvidence> found(wanted_.size());
    ParallelFor(context(), wanted_.size(), [&](size_t i) {
      found[i] = readers[i].emplace(raw, wanted_[i].index, missing_).Testify(wanted_[i].spec.type);
    });
    for (const FileEvidence& own : found) evidence_.Merge(own);
    Table batch{.name = origin().name, .columns = std::vector<Column>(wanted_.size())};
    ParallelFor(context(), wanted_.size(), [&](size_t i) {
      ColumnSpec& spec = wanted_[i].spec;
      Column& column = batch.columns[i];
      if (spec.type == ColumnType::kCategory && spec.role != Role::kTarget) {
        column = readers[i]->ReadLevels(spec);
        return;
      }
      column = readers[i]->Read(spec.type, options_, evidence_, &spec);
      if (const Evidence* notation = readers[i]->Notation(spec.type))
        FollowNotation(*notation, column.spec, wanted_[i]);
      column.spec.name = spec.name;
      column.spec.role = spec.role;
    });
    for (size_t i = 0; i < wanted_.size(); ++i) {
      Column& column = batch.columns[i];
      column.unread = readers[i]->losses().rows;
      for (size_t row = 0; row < column.size() && !wanted_[i].filled; ++row)
        wanted_[i].filled = !column.IsMissing(row);
      wanted_[i].losses.Merge(readers[i]->losses());
      if (readers[i]->doubts().empty() || std::exchange(wanted_[i].doubted, true)) continue;
      for (const std::string& doubt : readers[i]->doubts()) context().Warn(doubt);
    }
    consume_(batch);
  }

  const Schema& schema_;
  const ReadOptions& options_;
  std::vector<std::string> missing_;
  const std::function<void(const Table&)>& consume_;
  std::vector<Wanted> wanted_;
  FileEvidence evidence_;
  // Last, so that it is waited for before the rest is destroyed.
  std::future<void> pending_;
};

class RowSource final : public TableSource {
 public:
  RowSource(std::string location, ReadOptions options, Context& context, RowReader read)
      : location_(std::move(location)),
        options_(std::move(options)),
        context_(context),
        read_(std::move(read)) {}

  [[nodiscard]] std::string name() const override { return LocationName(location_); }

  [[nodiscard]] double FractionRead() const override { return fraction_read_; }

  void ForEachBatch(const Schema& schema,
                    const std::function<void(const Table&)>& consume) override {
    if (!options_.type.empty())
      context_.Warn(Message("[[type]] is ignored: the model fixes each column's type."));
    Batcher batcher(schema, options_, context_, fraction_read_, consume);
    std::vector<std::string> needed;
    for (const ColumnSpec& spec : schema.columns) {
      if (spec.role == Role::kFeature) needed.push_back(spec.name);
    }
    read_({location_, options_, context_, batcher, /*is_list=*/false, needed});
    batcher.Finish();
  }

 private:
  std::string location_;
  ReadOptions options_;
  Context& context_;
  RowReader read_;
  std::atomic<double> fraction_read_ = 0;
};

}  // namespace

void ReadFromMemory(const Table& table, RowHandler& handler) {
  const Origin origin{.name = table.name};
  handler.OnHeader({.origin = origin, .names = ColumnNames(table)});
  Record record;
  for (size_t row = 0; row < table.rows(); ++row) {
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const Column& column = table.columns[i];
      const bool dated = column.spec.type == ColumnType::kDate && !column.IsMissing(row);
      record.Set(i, dated ? FormatIsoDate(column.numbers[row]) : column.Text(row),
                 column.spec.type == ColumnType::kNumber);
    }
    handler.OnRow(record.Cells(), row + 1);
    handler.OnProgress(static_cast<double>(row) / static_cast<double>(table.rows()));
  }
}

std::unique_ptr<TableSource> OpenTable(const std::string& location, const ReadOptions& options,
                                       Context& context) {
  // The rows may be wanted only after long work.
  if (location != "-" && !HasPart(location, "://")) RequireReadable(location);
  return OpenTable(ReadRows, location, options, context);
}

std::unique_ptr<TableSource> OpenTable(RowReader read, const std::string& location,
                                       const ReadOptions& options, Context& context) {
  return std::make_unique<RowSource>(location, options, context, std::move(read));
}

std::unique_ptr<TableSource> OpenTable(Table table, Context& context) {
  const auto kept = std::make_shared<const Table>(std::move(table));
  return std::make_unique<RowSource>(
      kept->name, ReadOptions{.missing = kept->missing}, context,
      [kept](const ReadJob& job) { ReadFromMemory(*kept, job.handler); });
}

}  // namespace churnlab
