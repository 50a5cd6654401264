#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "churnlab/database.h"
#include "data/io/database/destination.h"
#include "data/io/database/postgres_connection.h"
#include "data/io/rows.h"
#include "data/table/spool.h"

namespace churnlab {

std::string SqlName(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

struct DatabaseTable::Parts {
  [[nodiscard]] std::unique_ptr<Destination> Open() const {
    return (IsPostgresUrl(database) ? OpenPostgresTable : OpenSqliteTable)(database, name, context);
  }

  void RequireOurs(Destination& destination) const {
    if (destination.Look() != Destination::Found::kAnothers) return;
    Fail(
        "There is a {} in {} that churnlab did not make, so it is not replaced. Pass [[into]] "
        "another name.",
        Quote(name), LocationName(database));
  }

  std::string database;
  std::string name;
  const Context& context;
  std::vector<StoredColumn> columns{};
  Spool batches{};
};

DatabaseTable::DatabaseTable(const std::string& database, const std::string& name, Context& context)
    : parts_(std::make_unique<Parts>(Parts{database, name, context})) {
  if (name.empty() || Printable(name) != name)
    Fail("[[into]] takes the name of a table, such as scores.");
  parts_->RequireOurs(*parts_->Open());
}

DatabaseTable::~DatabaseTable() = default;

void DatabaseTable::Write(const Table& batch) {
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    const Column& column = batch.columns[i];
    if (i == parts_->columns.size()) {
      parts_->columns.push_back({column.spec.name, column.spec.type != ColumnType::kNumber
                                                       ? StoredAs::kText
                                                   : column.spec.decimals == 0 ? StoredAs::kWhole
                                                                               : StoredAs::kReal});
    }
    const auto is_not_whole = [](double value) {
      return value > std::floor(value) || std::abs(value) >= kSmallestCode;
    };
    StoredAs& type = parts_->columns[i].type;
    if (type == StoredAs::kWhole && std::ranges::any_of(column.numbers, is_not_whole))
      type = StoredAs::kReal;
  }
  parts_->batches.Add(batch);
}

void DatabaseTable::Commit() {
  if (parts_->columns.empty()) Fail("There are no columns to write to {}.", Quote(parts_->name));
  const std::unique_ptr<Destination> destination = parts_->Open();
  destination->Begin();
  parts_->RequireOurs(*destination);
  destination->Clear(parts_->columns);
  parts_->batches.Replay([&](const Table& batch) {
    parts_->context.ThrowIfCancelled();
    destination->Append(batch, parts_->columns);
  });
  parts_->context.ThrowIfCancelled();
  destination->Commit();
}

}  // namespace churnlab
