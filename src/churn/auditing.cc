#include "churn/auditing.h"

#include "audit/audit.h"
#include "base/fail.h"
#include "base/text.h"
#include "churnlab/jobs.h"
#include "screening/unnamed_customers.h"

namespace churnlab {
namespace {

OwnedRows TakeOwned(const Table& table, const Groups& owners, const RowList& rows) {
  return {Take(table, rows), Take(owners, rows)};
}

// By the columns that tell the training table's customers apart, if the table has them.
RowList OwnersByKey(const Table& table, const std::vector<std::string>& key) {
  std::vector<DistinctValues> columns;
  for (const std::string& name : key) {
    if (table.Find(name)) columns.push_back(FindDistinct(table.Get(name)));
  }
  GroupBuilder owners(table.rows());
  if (!key.empty() && columns.size() == key.size())
    owners.JoinEqual(key.size() == 1 ? columns.front() : Combine(columns, AllRows(key.size())));
  return owners.Build();
}

}  // namespace

Split SplitForAudit(const ScreenedTable& screened, uint64_t seed) {
  constexpr size_t kFolds = 5;
  const std::vector<RowList> folds =
      DealFolds(AllRows(screened.table.rows()), screened.groups, screened.labels, kFolds,
                {seed, Purpose::kAuditRows});
  Split split = HoldOut(folds, kFolds / 2);
  if (split.held_out.size() < kFewestAuditRows) split = HoldOut(folds, 0);
  if (std::min(split.train.size(), split.held_out.size()) < kFewestAuditRows) {
    Fail("{} has too few separate customers to audit a synthetic copy. Check --group and --id.",
         screened.table.name);
  }
  return split;
}

AuditSummary AuditScreened(const ScreenedTable& screened, const Split& split,
                           const Table& synthetic, Context& context) {
  return RunAudit(TakeOwned(screened.table, screened.owners, split.train),
                  TakeOwned(screened.table, screened.owners, split.held_out),
                  {synthetic, AllRows(synthetic.rows())}, screened.summary.positive, context);
}

AuditSummary AuditPool(const ScreenedTable& screened, const Workbench& bench, Context& context) {
  const Pool& pool = bench.pool();
  // Later periods differ from the training rows by drift, which would read as copying.
  const RowList& unseen = screened.time ? bench.fold().inner.held_out : bench.tested();
  OwnedRows holdout = TakeOwned(screened.table, screened.owners, unseen);
  holdout.table.columns[screened.target.value_or(0)] =
      LabelColumn(screened.table, Take(screened.labels, unseen));
  Table synthetic = Take(pool.table, std::span(pool.mixed).first(pool.inner.train.size()));
  synthetic.name = pool.generator->summary().generator;
  return RunAudit(TakeOwned(pool.table, pool.owners, pool.inner.train), holdout,
                  {synthetic, AllRows(synthetic.rows())},
                  pool.table.columns.back().spec.levels.front(), context);
}

AuditSummary Audit(Table train, const Table& holdout, const Table& synthetic,
                   const RoleOptions& roles, Context& context) {
  for (const Table* table : {&std::as_const(train), &holdout, &synthetic}) {
    if (table->rows() >= kFewestAuditRows) continue;
    Fail("{} has {}, and an audit needs at least {}.", table->name, Counted(table->rows(), "row"),
         kFewestAuditRows);
  }
  ScreenedTable screened = Screen(std::move(train), roles, TargetNeed::kWanted, context);
  // All three tables must count their customers in one way.
  const RowList owners = OwnersByKey(screened.table, screened.customer_key);
  // An AUC is the same whichever of two values means leaving.
  const std::string positive =
      screened.summary.positive.empty() && screened.target && !screened.labels.empty()
          ? screened.table.columns[*screened.target].spec.levels.front()
          : screened.summary.positive;
  AuditSummary audit = RunAudit(
      {std::move(screened.table), owners}, {holdout, OwnersByKey(holdout, screened.customer_key)},
      {synthetic, OwnersByKey(synthetic, screened.customer_key)}, positive, context);
  audit.warnings = context.warnings();
  return audit;
}

}  // namespace churnlab
