#include "churn/auditing.h"

#include <unordered_set>

#include "audit/audit.h"
#include "base/fail.h"
#include "base/text.h"
#include "bayes/learner.h"
#include "churnlab/jobs.h"

namespace churnlab {
namespace {

// Such columns are left out of every figure, so a copy of one would pass unseen.
void WarnOfRealText(const Table& train, const Table& synthetic, Context& context) {
  for (const Column& column : train.columns) {
    if (column.spec.type != ColumnType::kText || !synthetic.Find(column.spec.name)) continue;
    const std::unordered_set<std::string_view> real(column.texts.begin(), column.texts.end());
    const Column& drawn = synthetic.Get(column.spec.name);
    size_t shared = 0;
    for (size_t row = 0; row < drawn.size(); ++row)
      shared += !drawn.IsMissing(row) && real.contains(drawn.Text(row)) ? 1 : 0;
    if (shared == 0) continue;
    context.Warn(fmt::format(
        "Column {} of {} holds a real customer's value in {}. The audit's figures leave out "
        "identifiers, personal columns and free text.",
        Quote(column.spec.name), synthetic.name, Counted(shared, "row")));
  }
}

AuditSummary AuditTables(const Table& train, const Table& holdout, const Table& synthetic,
                         const std::string& positive, Context& context) {
  return RunAudit(Compared::Stack(train, holdout, synthetic, positive, context), context);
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
  return AuditTables(Take(screened.table, split.train), Take(screened.table, split.held_out),
                     synthetic, screened.summary.positive, context);
}

AuditSummary AuditPool(const ScreenedTable& screened, const Workbench& bench, Context& context) {
  const Pool& pool = bench.pool();
  Table holdout = Take(screened.table, bench.tested());
  holdout.columns[screened.target.value_or(0)] =
      LabelColumn(screened.table, Take(screened.labels, bench.tested()));
  Table synthetic = Take(pool.table, std::span(pool.mixed).first(pool.inner.train.size()));
  synthetic.name = pool.generator->summary().generator;
  return AuditTables(Take(pool.table, pool.inner.train), holdout, synthetic,
                     pool.table.columns.back().spec.levels.front(), context);
}

AuditSummary Audit(Table train, const Table& holdout, const Table& synthetic,
                   const RoleOptions& roles, Context& context) {
  for (const Table* table : {&std::as_const(train), &holdout, &synthetic}) {
    if (table->rows() >= kFewestAuditRows) continue;
    Fail("{} has {}, and an audit needs at least {}.", table->name, Counted(table->rows(), "row"),
         kFewestAuditRows);
  }
  const ScreenedTable screened = Screen(std::move(train), roles, TargetNeed::kWanted, context);
  WarnOfRealText(screened.table, synthetic, context);
  constexpr size_t kEnoughRows = 200;
  if (std::min(holdout.rows(), synthetic.rows()) < kEnoughRows) {
    context.Warn(fmt::format(
        "With under {} held-out or synthetic rows, only gross faults can show.", kEnoughRows));
  }
  AuditSummary audit =
      AuditTables(screened.table, holdout, synthetic, screened.summary.positive, context);
  audit.warnings = context.warnings();
  return audit;
}

}  // namespace churnlab
