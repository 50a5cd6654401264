// The C++ names that a release's manual and examples have shown. This must go on compiling.

#include "churnlab/error.h"
#include "churnlab/io.h"
#include "churnlab/jobs.h"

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

}  // namespace churnlab::released
