#include "churnlab/sql.h"
#include "jobs/shared_options.h"
#include "models/predict/sql/dialect.h"

namespace churnlab {

JobRunner ExportJob(OptionList options) {
  auto& sql = options.New<SqlOptions>();
  const std::string& model = AddModel(options, "A churn model");
  AddFile(options, "The SQL file to write, or - for standard output");
  options.Choice("dialect", SqlDialect::Names(), "The engine that will run it", sql.dialect)
      .Required();
  options
      .Text("from", "NAME", "The table of customers: NAME, SCHEMA.NAME or dbt's {{ ref('NAME') }}",
            sql.from)
      .Required();
  options.Text("id", "COL", "The column that names a customer", sql.id).Default("the model's");
  AddAsOf(options, sql.as_of);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("document", workspace.settings().output);
    std::string text = ExportSql(workspace.Load<ChurnModel>(model), sql, workspace.context());
    const ExportSummary summary{sql.dialect, text.size()};
    return {.summary = summary, .document = std::move(text)};
  };
}

}  // namespace churnlab
