#include "screening/target_name.h"

#include "table/column_name.h"

namespace churnlab {

bool NamesChurn(std::string_view column_name) {
  return ColumnName(column_name).Contains({"churn", "attrit", "exited", "流失", "离网"});
}

}  // namespace churnlab
