#include "jobs/synth_audit.h"

#include "analysis/audit/audit.h"
#include "analysis/screening/unnamed_customers.h"
#include "base/fail.h"
#include "jobs/shared_options.h"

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

Split SplitForAudit(const Dataset& dataset, uint64_t seed) {
  constexpr size_t kFolds = 5;
  const std::vector<RowList> folds =
      DealFolds(AllRows(dataset.table.rows()), dataset.customers.groups, dataset.outcome.labels,
                kFolds, {seed, Purpose::kAuditRows});
  Split split = HoldOut(folds, kFolds / 2);
  if (split.held_out.size() < kFewestAuditRows) split = HoldOut(folds, 0);
  if (std::min(split.train.size(), split.held_out.size()) < kFewestAuditRows) {
    Fail("{} has too few separate customers to audit a synthetic copy. Check [[group]] and [[id]].",
         dataset.table.name);
  }
  return split;
}

Split WithEnoughRows(const Dataset& dataset, Split split, uint64_t seed) {
  constexpr size_t kEnoughRows = 200'000;
  for (RowList* rows : {&split.train, &split.held_out}) {
    if (const size_t parts = rows->size() / kEnoughRows; parts > 1) {
      *rows = DealFolds(*rows, dataset.customers.groups, dataset.outcome.labels, parts,
                        {seed, Purpose::kAuditRows, 1})
                  .front();
    }
  }
  return split;
}

OwnedRows WithOwners(const Dataset& dataset, Table synthetic) {
  RowList owners = dataset.customers.id
                       ? OwnersByKey(synthetic, {dataset.NameOf(dataset.customers.id)})
                       : AllRows(synthetic.rows());
  return {std::move(synthetic), std::move(owners)};
}

AuditSummary AuditDataset(const Dataset& dataset, const Split& split, const OwnedRows& synthetic,
                          Context& context) {
  return RunAudit(TakeOwned(dataset.table, dataset.customers.owners, split.train),
                  TakeOwned(dataset.table, dataset.customers.owners, split.held_out), synthetic,
                  dataset.summary.positive, context);
}

AuditSummary AuditPool(const Dataset& dataset, const Workbench& bench, Context& context) {
  const Pool& pool = bench.pool();
  // Later periods differ from the training rows by drift, which would read as copying.
  const RowList& unseen = dataset.as_of.periods ? bench.fold().inner.held_out : bench.tested();
  OwnedRows holdout = TakeOwned(dataset.table, dataset.customers.owners, unseen);
  holdout.table.columns[dataset.outcome.column.value_or(0)] =
      LabelColumn(dataset.table, Take(dataset.outcome.labels, unseen));
  Table synthetic = Take(pool.dataset.table, std::span(pool.mixed).first(pool.inner.train.size()));
  synthetic.name = pool.generator->summary().generator;
  return RunAudit(TakeOwned(pool.dataset.table, pool.dataset.customers.owners, pool.inner.train),
                  holdout, {synthetic, AllRows(synthetic.rows())},
                  pool.dataset.table.columns.back().spec.levels.front(), context);
}

AuditSummary Audit(Table train, const Table& holdout, const Table& synthetic,
                   const RoleOptions& roles, Context& context,
                   const std::vector<std::string>& rules) {
  for (const Table* table : {&std::as_const(train), &holdout, &synthetic}) {
    if (table->rows() >= kFewestAuditRows) continue;
    Fail("{} has {}, and an audit needs at least {}.", table->name, Counted(table->rows(), "row"),
         kFewestAuditRows);
  }
  Dataset dataset = Screen(std::move(train), roles, TargetNeed::kWanted, context);
  // All three tables must count their customers in one way.
  const RowList owners = OwnersByKey(dataset.table, dataset.customers.key);
  // An AUC is the same whichever of two values means leaving.
  const std::string positive =
      dataset.summary.positive.empty() && dataset.outcome.column && !dataset.outcome.labels.empty()
          ? dataset.table.columns[*dataset.outcome.column].spec.levels.front()
          : dataset.summary.positive;
  AuditSummary audit = RunAudit(
      {std::move(dataset.table), owners}, {holdout, OwnersByKey(holdout, dataset.customers.key)},
      {synthetic, OwnersByKey(synthetic, dataset.customers.key)}, positive, context, rules);
  audit.warnings = context.warnings();
  return audit;
}

JobRunner SynthAuditJob(OptionList options) {
  auto& table = options.New<TableInput>();
  auto& holdout = options.New<std::string>();
  auto& synthetic = options.New<std::string>();
  auto& plain = options.New<bool>();
  constexpr OptionType kTable = OptionType::kTable;
  options
      .Text("train", "TABLE", "The real rows that the generator learnt from", table.location,
            kTable)
      .Required();
  options.Text("holdout", "TABLE", "Other real customers, whom it never saw", holdout, kTable)
      .Required();
  options.Text("synthetic", "TABLE", "Its rows", synthetic, kTable).Required();
  auto& rules = options.New<std::vector<std::string>>();
  options.Texts("rule", "RULE", "One more rule to count, as `synth fit` takes it", rules);
  AddCheck(options, "Exit 3 unless the table passes");
  AddFolder(options);
  AddReading(options, table.read)
      .Flag("synthetic-plain",
            "Detect the synthetic table's layout instead, as for churnlab's own output", plain);
  AddRoles(options, table.roles);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFolder({"audit.html", "audit.json"});
    Table train = table.Read(workspace);
    const ReadOptions detected{.date_order = table.read.date_order, .type = table.read.type};
    const Table others = workspace.Read(holdout, OptionsLike(train, holdout, table.read));
    const Table copy =
        workspace.Read(synthetic, OptionsLike(train, synthetic, plain ? detected : table.read));
    const AuditSummary audit =
        Audit(std::move(train), others, copy, table.roles, workspace.context(), rules);
    return {.summary = audit, .passed = audit.Outcome() == AuditOutcome::kPass};
  };
}

}  // namespace churnlab
