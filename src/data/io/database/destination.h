#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// In the comment of each table that churnlab makes. Released tables carry it.
inline constexpr std::string_view kOurTableMark = "Written by churnlab, which replaces its rows.";

enum class StoredAs { kText, kWhole, kReal };

struct StoredColumn {
  std::string name;
  StoredAs type;
};

// One connection, for one table. If it goes without Commit(), nothing has changed.
class Destination {
 public:
  enum class Found { kNothing, kOurs, kAnothers };

  virtual ~Destination() = default;
  virtual Found Look() = 0;
  // Starts the transaction, once no other run is writing the table.
  virtual void Begin() = 0;
  // Leaves an empty table of these columns. One that has them keeps its indexes, views and grants.
  virtual void Clear(const std::vector<StoredColumn>& columns) = 0;
  virtual void Append(const Table& batch, const std::vector<StoredColumn>& columns) = 0;
  virtual void Commit() = 0;
};

std::unique_ptr<Destination> OpenPostgresTable(const std::string& url, const std::string& name,
                                               const Context& context);
std::unique_ptr<Destination> OpenSqliteTable(const std::string& path, const std::string& name,
                                             const Context& context);

// In double quotes.
std::string SqlName(std::string_view name);

}  // namespace churnlab
