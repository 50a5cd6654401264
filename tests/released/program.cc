// The C++ names that a release's manual and examples have shown. This must go on compiling.

#include "churnlab/database.h"
#include "churnlab/error.h"
#include "churnlab/io.h"
#include "churnlab/jobs.h"
#include "churnlab/serve.h"
#include "churnlab/sql.h"

namespace churnlab::released {

struct Ignore final : TableSink {
  void Write(const Table& /*batch*/) override {}
};

double TrainAndScore(const char* past, const char* today) {
  if (past == nullptr) throw InputError("Name a table.");
  Context context;
  const Training training = Train(ReadTable(past, {}, context), {}, {}, context);
  Ignore scores;
  TableFile calls("-", context);
  training.model.Score(*OpenTable(today, {}, context), {.top = 10}, scores, context, &calls);
  calls.Commit();
  return training.summary.metrics.auc.value;
}

Synthesizer FitPrivately(const char* table, Context& context) {
  return FitPrivateSynthesizer(ReadTable(table, {.as_written = true}, context), {}, {.epsilon = 1},
                               context);
}

std::string PutToWork(const ChurnModel& model, TableSource& today, Context& context) {
  DatabaseTable scores("crm.sqlite", "scores", context);
  model.Score(today, {}, scores, context);
  scores.Commit();
  Serve("model.churn", {.port = 8080}, context);
  return ExportSql(model, {.dialect = "sqlite", .from = "customers"}, context);
}

}  // namespace churnlab::released
