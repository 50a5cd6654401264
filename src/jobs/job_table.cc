#include "jobs/job.h"

namespace churnlab {

// Each is in the file of its name.
JobRunner DemoJob(OptionList), AnalyzeJob(OptionList), InspectJob(OptionList),
    FeaturesJob(OptionList), TrainJob(OptionList), ScoreJob(OptionList), EvaluateJob(OptionList),
    ExportJob(OptionList), ServeJob(OptionList), LifetimeJob(OptionList),
    CampaignPlanJob(OptionList), CampaignMeasureJob(OptionList), SynthFitJob(OptionList),
    SynthSampleJob(OptionList), SynthAuditJob(OptionList), StudyJob(OptionList),
    NetworkLearnJob(OptionList), NetworkQueryJob(OptionList), NetworkSampleJob(OptionList),
    NetworkExportJob(OptionList), NetworkTestJob(OptionList);

std::vector<Job>& JobTable() {
  static std::vector<Job> table = {
      {"demo", "Analyze a built-in table of simulated customers", "--out demo", DemoJob},
      {"analyze", "Write a report, risk scores, a call list, a model and a synthetic copy",
       "last_quarter.xlsx --score today.csv --value MonthlyCharges --cost 12 --save-rate 0.3",
       AnalyzeJob},
      {"inspect", "Show how a table is read, and which columns and rows to distrust",
       "customers.xlsx --sheet Accounts", InspectJob},
      {"features", "Turn logs into a table with one row for each customer and date",
       "orders.csv --horizon 90d -o features.csv", FeaturesJob},
      {"train",
       "Train and cross-validate a churn model; on a campaign, also whom a contact changes",
       "customers.csv -o model.churn", TrainJob},
      {"score", "Give each row its risk of churn, with reasons; or, by a lifetime model, its value",
       "model.churn today.csv -o scores.csv --calls calls.csv --top 500", ScoreJob},
      {"evaluate", "Measure a model on rows whose outcome is known", "model.churn last_month.csv",
       EvaluateJob},
      {"export", "Write a model as one SQL query, to score customers inside a database",
       "model.churn -o model.sql --dialect postgresql --from customers", ExportJob},
      {"serve", "Answer HTTP requests with customers' risks and reasons", "model.churn --port 8080",
       ServeJob},
      {"lifetime", "Tell how long customers stay, and what they are worth",
       "customers.csv --value MonthlyCharges --at 3,6,12", LifetimeJob},
      {"campaign", "Size a campaign, and measure what it did: campaign plan, measure",
       "measure next_month.csv --list calls.csv"},
      {"campaign plan", "Tell how many contacts and controls it takes to see a save rate",
       "--churn-rate 0.4 --save-rate 0.15", CampaignPlanJob},
      {"campaign measure", "Give each offer's effect, save rate and profit",
       "next_month.csv --list calls.csv --value MonthlyCharges --cost 12", CampaignMeasureJob},
      {"synth", "Learn a table, draw synthetic rows and judge them: synth fit, sample, audit",
       "fit customers.csv -o customers.synth"},
      {"synth fit", "Train a generator; only an explicit [[target]] makes a column its label",
       "customers.csv -o customers.synth", SynthFitJob},
      {"synth sample", "Draw synthetic rows", "customers.synth --rows 10000 -o synthetic.csv",
       SynthSampleJob},
      {"synth audit", "Judge the fidelity and privacy of any tool's synthetic table",
       "--train real.csv --holdout unseen.csv --synthetic copy.csv", SynthAuditJob},
      {"study", "Measure whether synthetic rows give a better churn model",
       "customers.csv --out results", StudyJob},
      {"network", "Bayesian networks: network learn, query, sample, export, test",
       "learn customers.csv --target churned -o drivers.svg"},
      {"network learn", "Learn a network; only an explicit [[target]] gives it one",
       "customers.csv --target churned -o churn.network", NetworkLearnJob},
      {"network query", "Give a column's exact posterior",
       "churn.network --of churned --given plan=basic --given months=3", NetworkQueryJob},
      {"network sample", "Draw rows from a network", "alarm.bif --rows 20000 -o alarm.csv",
       NetworkSampleJob},
      {"network export", "Write a network for another program, or draw it",
       "churn.network -o churn.svg", NetworkExportJob},
      {"network test", "Test whether two columns are independent, given others",
       "customers.csv churned fee --given plan", NetworkTestJob}};
  return table;
}

}  // namespace churnlab
