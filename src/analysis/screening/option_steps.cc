#include "analysis/screening/steps.h"
#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

size_t Named(Screening& work, const std::string& column_name, std::string_view option) {
  return RequireName(ColumnNames(work.dataset.table), column_name, work.dataset.table.name, option);
}

size_t Claim(Screening& work, const std::string& column_name, std::string_view option, Role role) {
  const size_t i = Named(work, column_name, option);
  if (!work.IsOpen(i) && work.column(i).spec.role != role) {
    Fail("Column {} is given to {} and to another option. Choose one role for it.", work.name(i),
         Spell(option));
  }
  work.Assign(i, role, Spell(option) + " names it");
  return i;
}

}  // namespace

void ApplyOptions(Screening& work) {
  for (const std::string& kept : work.options.keep) work.kept[Named(work, kept, "keep")] = true;
  if (!work.options.target.empty())
    work.dataset.outcome.column = Claim(work, work.options.target, "target", Role::kTarget);
  if (!work.options.time.empty())
    work.dataset.as_of.periods = Claim(work, work.options.time, "time", Role::kTime);
  if (!work.options.id.empty())
    work.dataset.customers.id = Claim(work, work.options.id, "id", Role::kId);
  for (const std::string& personal : work.options.personal)
    Claim(work, personal, "personal", Role::kPersonal);
  for (const std::string& dropped : work.options.drop) Claim(work, dropped, "drop", Role::kDropped);
  if (const std::string& weight =
          work.options.weight.empty() ? work.dataset.table.weight : work.options.weight;
      !weight.empty()) {
    work.dataset.weights.column = Claim(work, weight, "weight", Role::kDropped);
    work.dataset.weights.repeats =
        RepeatsFor(work.column(*work.dataset.weights.column), work.dataset.table.name);
    if (work.options.weight.empty()) {
      work.reasons[*work.dataset.weights.column] = "the file names it as its case weights";
      work.context.Note(fmt::format("Each row counts {} times, because {}.",
                                    work.name(*work.dataset.weights.column),
                                    work.reasons[*work.dataset.weights.column]));
    }
  }
  if (work.options.group.empty()) return;
  work.dataset.customers.group = Named(work, work.options.group, "group");
  if (work.dataset.customers.group == work.dataset.outcome.column)
    Fail("Column {} cannot be both [[group]] and [[target]].",
         work.name(*work.dataset.customers.group));
  work.groups.JoinEqual(work.values[*work.dataset.customers.group]);
  if (GroupIsCustomer(work))
    TakeAsKey(work, {*work.dataset.customers.group}, work.values[*work.dataset.customers.group]);
}

}  // namespace churnlab
