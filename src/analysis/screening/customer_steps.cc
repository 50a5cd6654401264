#include "analysis/screening/identifiers.h"
#include "analysis/screening/panel.h"
#include "analysis/screening/personal.h"
#include "analysis/screening/steps.h"
#include "analysis/screening/unnamed_customers.h"
#include "base/remedy.h"
#include "base/text.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

// A dropped identifier still says which rows are one customer's.
bool MayIdentify(Screening& work, size_t i) {
  return work.IsOpen(i) || work.column(i).spec.role == Role::kDropped ||
         work.column(i).spec.role == Role::kPersonal;
}

// So few values under such a name could otherwise be kinds of account.
bool KeysAFewCustomers(Screening& work, size_t i) {
  if (work.values[i].size() < 2 || !ColumnName(work.column(i).spec.name).NamesCustomerKey())
    return false;
  GroupBuilder owners(work.dataset.table.rows());
  owners.JoinEqual(work.values[i]);
  return FindPanelPeriod(work.dataset.table, work.values, owners.Build()).has_value();
}

void GroupRepeats(Screening& work, size_t i) {
  if (work.values[i].size() == work.values[i].present()) return;
  GroupBuilder joined = work.owners;
  joined.JoinEqual(work.values[i]);
  size_t largest = 0;
  for (const size_t row : work.values[i].first_rows)
    largest = std::max(largest, joined.SizeAt(row));
  // Such as an id of 0 for every unknown customer.
  std::vector<size_t> sizes = work.values[i].counts;
  std::ranges::sort(sizes);
  if (5 * largest > work.dataset.table.rows() && largest > 12 * sizes[(sizes.size() - 1) / 2]) {
    return work.context.Warn(
        Message("Column {} repeats, but does not group its rows, because one group would "
                "hold {}. [[group]] overrules this.",
                work.name(i), Counted(largest, "row")));
  }
  work.groups.JoinEqual(work.values[i]);
  TakeAsKey(work, {i}, work.values[i]);
  work.context.Note(fmt::format(
      "Rows with the same {} stay on one side of every split: it has {} values in {} rows.",
      work.name(i), Grouped(work.values[i].size()), Grouped(work.values[i].present())));
}

void SetAsidePersonal(Screening& work, size_t i, const std::string& evidence) {
  work.SetAside(i, Role::kPersonal, "is personal, and never a feature", evidence);
}

void TakeIdentifier(Screening& work, size_t i, const Identifier& id) {
  if (work.IsOpen(i)) {
    work.SetAside(i, Role::kId, "is an identifier", id.evidence);
    const std::pair standing(id.rank, work.values[i].size());
    if (work.options.id.empty() && standing > work.id_standing)
      std::tie(work.id_standing, work.dataset.customers.id) = std::pair(standing, i);
  }
  if (work.dataset.customers.group != i) GroupRepeats(work, i);
}

// Any column that is constant for a customer, such as an income, looks like the key. Only the
// likeliest is taken: by its name or role, then by being text, then by coming first.
void FindSnapshotKey(Screening& work) {
  std::vector<size_t> candidates = AllRows(work.width());
  const auto likelihood = [&](size_t i) {
    const Role role = work.column(i).spec.role;
    return std::pair(role == Role::kId || role == Role::kPersonal ||
                         ColumnName(work.column(i).spec.name).NamesId(),
                     !work.column(i).IsNumeric());
  };
  std::ranges::stable_sort(candidates, std::greater(), likelihood);
  for (const size_t i : candidates) {
    if (work.kept[i] || i == work.dataset.outcome.column || i == work.dataset.as_of.periods)
      continue;
    const std::optional<size_t> period = FindSnapshotPeriod(work.dataset.table, work.values, i);
    if (!period) continue;
    if (work.column(i).spec.role == Role::kId) return;
    return TakeIdentifier(work, i,
                          {Identifier::Rank::kNamedId,
                           "each of its values comes once in each " + work.name(*period)});
  }
}

void FindUnnamedCustomers(Screening& work) {
  RowList described = AllRows(work.width());
  std::erase_if(described, [&](size_t i) {
    return work.column(i).spec.role == Role::kId || i == work.dataset.outcome.column ||
           i == work.dataset.as_of.periods || work.values[i].size() < 2;
  });
  const RowList columns = FindFingerprint(work.dataset.table, work.values, described);
  if (columns.empty()) return;
  const DistinctValues key = Combine(work.values, columns);
  TakeAsKey(work, columns, key);
  work.groups.JoinEqual(key);
  work.context.Note(fmt::format(
      "Rows with the same {} are taken to be one customer's, because those values come back "
      "together: {} in {} rows.",
      QuoteList(work.dataset.customers.key, 5), Counted(key.size(), "customer"),
      Grouped(key.present())));
}

// Such as a payer's account beside their phone number, or a name in each of a customer's rows.
void FindPersonalLabels(Screening& work) {
  const Groups built = work.owners.Build();
  const std::vector<int32_t> owners(built.begin(), built.end());
  RowList personal = AllRows(work.width());
  std::erase_if(personal, [&](size_t i) { return work.column(i).spec.role != Role::kPersonal; });
  for (size_t i = 0; i < work.width(); ++i) {
    if (!work.IsOpen(i)) continue;
    const auto twin = std::ranges::find_if(personal, [&](size_t other) {
      return LabelsEach(work.column(i), work.values[i], work.values[other].codes);
    });
    if (twin != personal.end()) {
      SetAsidePersonal(work, i, "it goes one for one with " + work.name(*twin));
    } else if (!work.dataset.customers.key.empty() &&
               LabelsEach(work.column(i), work.values[i], owners)) {
      SetAsidePersonal(work, i, "each customer has a value of their own");
    }
  }
}

}  // namespace

bool GroupIsCustomer(Screening& work) {
  constexpr size_t kFewestValues = 100;
  constexpr size_t kMostRowsEach = 40;
  if (!work.dataset.customers.group) return false;
  const DistinctValues& values = work.values[*work.dataset.customers.group];
  return work.dataset.customers.group == work.dataset.customers.id ||
         FindPeriodOf(values, work.dataset.table, work.values) ||
         (values.size() >= kFewestValues && kMostRowsEach * values.size() >= values.present());
}

void TakeAsKey(Screening& work, const RowList& columns, const DistinctValues& key) {
  work.owners.JoinEqual(key);
  if (work.dataset.customers.key.empty())
    work.dataset.customers.key = Take(ColumnNames(work.dataset.table), columns);
}

void FindNames(Screening& work) {
  const Customers& customers = work.dataset.customers;
  if (customers.id) GroupRepeats(work, *customers.id);
  bool customers_known = customers.id || GroupIsCustomer(work);
  for (size_t i = 0; i < work.width(); ++i) {
    if (!MayIdentify(work, i) || i == work.dataset.weights.column || i == work.offers) continue;
    std::optional<Identifier> id = FindIdentifier(work.column(i), work.values[i]);
    if (!id && KeysAFewCustomers(work, i))
      id = {Identifier::Rank::kNamedCustomer,
            "it is named like one, and has one row in each period"};
    const bool names_customer = id && id->rank == Identifier::Rank::kNamedCustomer;
    customers_known = customers_known || names_customer;
    const std::optional<std::string> personal = FindPersonal(work.column(i), work.values[i]);
    if (personal && !names_customer) {
      if (work.IsOpen(i)) SetAsidePersonal(work, i, *personal);
      // One e-mail address or phone number in several rows is one customer.
      if (id || ReachesOnePerson(work.column(i), work.values[i])) GroupRepeats(work, i);
    } else if (id) {
      TakeIdentifier(work, i, *id);
    }
  }
  if (!customers_known) FindSnapshotKey(work);
  if (customers.group && work.IsOpen(*customers.group))
    work.Assign(*customers.group, Role::kId, SpellForShell("group", "") + " names it");
  if (customers.key.empty() && !customers_known) FindUnnamedCustomers(work);
  FindPersonalLabels(work);
}

}  // namespace churnlab
