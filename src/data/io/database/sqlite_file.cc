#include "data/io/database/sqlite_file.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace churnlab {
namespace {

std::string FileUri(const std::string& path, std::string_view parameters) {
  std::string uri = "file:";
  for (const unsigned char c : path) uri += fmt::format("%{:02X}", c);
  return uri + '?' + std::string(parameters);
}

int WaitWhileBusy(void* context, int tries) {
  constexpr std::chrono::milliseconds kSpell(20);
  constexpr std::chrono::seconds kPatience(60);
  if (static_cast<Context*>(context)->Cancelled() || tries * kSpell > kPatience) return 0;
  std::this_thread::sleep_for(kSpell);
  return 1;
}

}  // namespace

int OpenSqlite(const std::string& path, int flags, std::string_view parameters,
               const Context& context, SqliteFile& file) {
  constexpr int kInstructionsBetweenChecks = 100'000;
  sqlite3* database = nullptr;
  const int status = sqlite3_open_v2(FileUri(path, parameters).c_str(), &database,
                                     flags | SQLITE_OPEN_URI, nullptr);
  file.reset(database);
  if (status != SQLITE_OK) return status;
  auto* job = const_cast<Context*>(&context);
  sqlite3_busy_handler(database, WaitWhileBusy, job);
  sqlite3_progress_handler(
      database, kInstructionsBetweenChecks,
      [](void* own) { return static_cast<Context*>(own)->Cancelled() ? 1 : 0; }, job);
  return status;
}

}  // namespace churnlab
