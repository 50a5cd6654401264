#pragma once

#include "churnlab/logs.h"
#include "jobs/table_options.h"

// The options by which a job takes logs beside its table.
namespace churnlab {

struct LogInput {
  [[nodiscard]] bool given() const { return !events.empty() || !options.horizon.empty(); }
  // With the table as the first source.
  [[nodiscard]] LogOptions Resolve(const Workspace& workspace) const;

  const TableInput* table = nullptr;
  std::vector<std::string> events;
  LogOptions options;
};

// For a job that takes a model, and for one that does not.
LogInput& AddLogs(OptionList options, const TableInput& table);
LogInput& AddNewLogs(OptionList options, const TableInput& table);
// For a job that has no other --value.
void AddAmount(OptionList options, LogInput& logs);
void AddCallLapsed(OptionList options, LogInput& logs);

// FILE#NAME is one sheet or table of a file. The name is empty if there is none.
std::pair<std::string, std::string> SplitPart(const std::string& word);

}  // namespace churnlab
