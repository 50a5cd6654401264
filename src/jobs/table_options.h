#pragma once

#include "jobs/workspace.h"

// The options that name a job's table, and say how to read it and what its columns are for.
namespace churnlab {

struct TableInput {
  // `read`, with what the roles add to it.
  [[nodiscard]] ReadOptions Options() const;
  // Reads it whole.
  [[nodiscard]] Table Read(Workspace& workspace) const {
    return workspace.Read(location, Options());
  }
  [[nodiscard]] std::unique_ptr<TableSource> Open(Workspace& workspace) const {
    return workspace.Open(location, read);
  }

  std::string location;
  ReadOptions read;
  RoleOptions roles;
};

// For a table that goes with `first`, which may have been the only one to show its dates' order.
ReadOptions OptionsLike(const Table& first, const std::string& location, ReadOptions options);

// The positional table with the options of AddReading; and that with those of AddRoles.
TableInput& AddTable(OptionList options);
TableInput& AddScreenedTable(OptionList options);
OptionList AddReading(OptionList options, ReadOptions& read);
void AddRoles(OptionList options, RoleOptions& roles);
void AddAsOf(OptionList options, std::string& as_of);

}  // namespace churnlab
