#include "analysis/screening/steps.h"
#include "base/fail.h"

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
  work.Assign(i, role, SpellForShell(option, "") + " names it");
  return i;
}

void ApplyWeights(Screening& work) {
  const Table& table = work.dataset.table;
  const bool from_file = work.options.weight.empty();
  const std::string& name = from_file ? table.weight : work.options.weight;
  if (name.empty()) return;
  const size_t i = Claim(work, name, "weight", Role::kDropped);
  work.dataset.weights = {.column = i, .repeats = RepeatsFor(work.column(i), table.name)};
  if (!from_file) return;
  work.reasons[i] = "the file names it as its case weights";
  work.context.Note(
      fmt::format("Each row counts {} times, because {}.", work.name(i), work.reasons[i]));
}

}  // namespace

void ApplyOptions(Screening& work) {
  const RoleOptions& options = work.options;
  Dataset& dataset = work.dataset;
  for (const std::string& kept : options.keep) work.kept[Named(work, kept, "keep")] = true;
  if (!options.target.empty())
    dataset.outcome.column = Claim(work, options.target, "target", Role::kTarget);
  if (!options.time.empty()) dataset.as_of.periods = Claim(work, options.time, "time", Role::kTime);
  if (!options.id.empty()) dataset.customers.id = Claim(work, options.id, "id", Role::kId);
  for (const std::string& name : options.personal) Claim(work, name, "personal", Role::kPersonal);
  for (const std::string& name : options.drop) Claim(work, name, "drop", Role::kDropped);
  if (!options.treatment.column.empty())
    work.offers = Claim(work, options.treatment.column, "treatment", Role::kDropped);
  ApplyWeights(work);
  if (options.group.empty()) return;
  const size_t group = Named(work, options.group, "group");
  dataset.customers.group = group;
  if (group == dataset.outcome.column)
    Fail("Column {} cannot be both [[group]] and [[target]].", work.name(group));
  work.groups.JoinEqual(work.values[group]);
  if (GroupIsCustomer(work)) TakeAsKey(work, {group}, work.values[group]);
}

}  // namespace churnlab
