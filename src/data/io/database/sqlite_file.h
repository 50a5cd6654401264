#pragma once

#include <sqlite3.h>

#include <string>

#include "base/owned.h"
#include "churnlab/context.h"

namespace churnlab {

using SqliteFile = Owned<sqlite3, sqlite3_close>;
using SqliteStatement = Owned<sqlite3_stmt, sqlite3_finalize>;

// Returns SQLite's status. `parameters` are those of a URI. The file's statements wait up to a
// minute for a lock, and end if the context is cancelled.
int OpenSqlite(const std::string& path, int flags, std::string_view parameters,
               const Context& context, SqliteFile& file);

}  // namespace churnlab
