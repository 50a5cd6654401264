#pragma once

#include <string>

#include "churnlab/churn_model.h"

namespace churnlab {

struct SqlOptions {
  // "sqlite", "postgresql", "duckdb" or "spark".
  std::string dialect{};
  // The table of customers, with any schema before a full stop; or a dbt {{ ref(...) }}.
  std::string from{};
  // The column that names a customer. Empty means the model's identifier.
  std::string id{};
  // As in CampaignOptions.
  std::string as_of{};
};

// One SELECT that gives each row's identifier and churn_probability. It holds real values, as the
// model does. A model that SQL cannot express is refused, with the reason.
std::string ExportSql(const ChurnModel& model, const SqlOptions& options, Context& context);

}  // namespace churnlab
