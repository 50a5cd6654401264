#include "screening/target_name.h"

#include "table/column_name.h"

namespace churnlab {

bool NamesChurn(std::string_view column_name) {
  const ColumnName name(column_name);
  return name.Mentions(Term::kChurn) ||
         name.SaysOnly(Term::kLeaving, {Term::kFiller, Term::kCustomer});
}

}  // namespace churnlab
