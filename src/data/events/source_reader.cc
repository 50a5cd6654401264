#include "data/events/source_reader.h"

#include "base/stage.h"
#include "base/subtask.h"
#include "data/events/event_collector.h"
#include "data/io/typing/raw_table.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// Holds the rows until they turn out to be a log's, and from then on collects them as events.
class SourceHandler final : public RowHandler {
 public:
  SourceHandler(const ReadOptions& options, const LayoutChooser& choose, Context& context)
      : options_(options),
        choose_(choose),
        context_(context),
        stage_(context, "read", "Reading"),
        held_(context, [](double /*fraction*/) {}) {}

  void OnHeader(Header header) override {
    held_.OnHeader(header);
    header_ = std::move(header);
    header_.names = held_.names();
    std::erase_if(options_.type,
                  [&](const auto& type) { return !FindName(header_.names, type.first); });
  }

  void OnRow(std::span<const Cell> cells, size_t position) override {
    if (events_) return events_->Add(cells, position);
    held_.OnRow(cells, position);
    positions_.push_back(position);
    if (positions_.size() < next_look_) return;
    next_look_ *= 4;
    const Table first_rows = Peek();
    const std::optional<SourceLayout> layout = choose_(first_rows, /*whole=*/false);
    if (layout && layout->shape == SourceLayout::Shape::kLog) Collect(*layout, first_rows);
  }

  void OnProgress(double fraction) override { stage_.Advance(fraction); }

  Source Finish(std::optional<Day> as_of) {
    if (!events_) {
      held_.RequireRows();
      const Table rows = Peek();
      Collect(choose_(rows, /*whole=*/true).value(), rows);
    }
    source_.log = SortLog(events_->Finish(source_.layout, context_), as_of, context_);
    return std::move(source_);
  }

 private:
  template <typename Visit>
  void Replay(size_t rows, const Visit& visit) {
    std::vector<Cell> cells(header_.names.size());
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = held_.column(i).At(row);
      visit(cells, positions_[row]);
    }
  }

  Table Type(Context& context) {
    const auto replay = [&](const ReadJob& job) {
      job.handler.OnHeader(header_);
      Replay(positions_.size(), [&](auto& cells, size_t at) { job.handler.OnRow(cells, at); });
    };
    return ReadTable(replay, header_.origin.name, options_, context);
  }

  // Doubts about columns that will not be used are not worth a warning.
  Table Peek() {
    Subtask silent(context_, context_.threads(), [](double /*fraction*/) {});
    return Type(silent.context());
  }

  void Collect(const SourceLayout& layout, const Table& typed) {
    const bool is_log = layout.shape == SourceLayout::Shape::kLog;
    source_.layout = layout;
    options_.like = layout.columns.columns;
    options_.type[layout.id] = ColumnType::kText;
    source_.table = is_log ? Take(typed, {}) : Type(context_);
    events_.emplace(header_, layout, source_.table, options_);
    Replay(is_log ? positions_.size() : source_.table.rows(),
           [&](auto& cells, size_t at) { events_->Add(cells, at); });
    held_.TakeRows();
    positions_ = RowList();
  }

  ReadOptions options_;
  const LayoutChooser& choose_;
  Context& context_;
  Stage stage_;
  Header header_;
  RawTable held_;
  RowList positions_;
  size_t next_look_ = 20'000;
  Source source_;
  std::optional<EventCollector> events_;
};

}  // namespace

Source ReadSource(const RowReader& read, const std::string& location, ReadOptions options,
                  const LayoutChooser& choose, std::optional<Day> as_of, Context& context) {
  options.may_lack_header = true;
  SourceHandler handler(options, choose, context);
  read({location, options, context, handler});
  return handler.Finish(as_of);
}

}  // namespace churnlab
