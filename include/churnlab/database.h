#pragma once

#include <memory>
#include <string>

#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// Writes a table of a SQLite file or a postgresql:// database, in one transaction. Until Commit()
// has succeeded, an earlier table of that name stays whole. One that churnlab did not make is
// refused, at once and again in the transaction. `context` must outlive this.
class DatabaseTable final : public TableSink {
 public:
  // For PostgreSQL, `name` may be SCHEMA.NAME.
  DatabaseTable(const std::string& database, const std::string& name, Context& context);
  ~DatabaseTable() override;

  // The rows wait in a temporary file, so that the transaction is short.
  void Write(const Table& batch) override;
  void Commit();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace churnlab
