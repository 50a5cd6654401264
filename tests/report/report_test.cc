#include "apps/cli/console.h"
#include "base/text.h"
#include "report/analysis_page.h"
#include "report/audit_page.h"
#include "report/drivers_section.h"
#include "report/findings.h"
#include "report/render.h"
#include "report/text_layout.h"
#include "support/support.h"

namespace churnlab {
namespace {

using Report = TableTest;

TEST_F(Report, ThePageChartsEachColumnAndKeepsUsersTextAsText) {
  Table table = SimulateCustomers(400, 1);
  table.name = "<i>export</i>";
  table.columns[2].spec.name = "</svg><script>";
  table.columns[3].spec.levels[0] = "<b id=\"x\">";
  table.columns[4].spec.levels.emplace_back("only-one-has-this");
  table.columns[4].codes[0] = 3;
  const AnalysisSummary summary =
      Analyze(table, {.train = {.generator = {.steps = 5}}, .report_customers = false}, context_)
          .summary;
  const std::string html = ToHtml(summary, DrawForPage(summary.network.graph, context_));
  for (const char* text : {"<script>", "<b id", "<i>", "only-one-has-this", "SIM-0", "://"})
    EXPECT_THAT(html, Not(HasSubstr(text)));
  EXPECT_THAT(html, AllOf(HasSubstr("&#60;/svg&#62;&#60;script&#62;"), HasSubstr("class=\"curve\""),
                          HasSubstr("95% interval")));
  EXPECT_THAT(html, AllOf(HasSubstr("What drives churn"), HasSubstr("class=\"node member\""),
                          HasSubstr("not a cause")));
  ASSERT_EQ(summary.audit.distributions.size(), 10);
  for (const Distribution& distribution : summary.audit.distributions) {
    Distribution::Bin total;
    for (const Distribution::Bin& bin : distribution.bins)
      total = {"", total.real + bin.real, total.synthetic + bin.synthetic};
    EXPECT_NEAR(total.real, 1, 1e-9);
    EXPECT_NEAR(total.synthetic, 1, 1e-9);
  }
}

TEST_F(Report, AVeryWideTablesPageIsUnderAMegabyte) {
  const std::string name(300, '<');
  AuditSummary audit;
  for (int column = 0; column < 500; ++column) {
    audit.columns.push_back(name);
    audit.warnings.push_back(name);
    audit.distributions.push_back({name, {12, {name, 0.1, 0.1}}});
  }
  audit.fidelity.association_gaps = audit.holdout_fidelity.association_gaps =
      std::vector<double>(500 * 500);
  EXPECT_LT(ToHtml(audit).size(), 700'000);
}

TEST_F(Report, AnIntervalThatReachesChanceClaimsNoSkill) {
  Metrics metrics;
  metrics.auc = {{0.54, 0.49, 0.59}};
  EXPECT_THAT(DescribeSkill(metrics), HasSubstr("no clear skill"));
}

TEST_F(Report, TerminalTablesAlignChineseText) {
  EXPECT_EQ(Tabulate({{"套餐", "1"}, {"plan b", "20"}}, "lr", 80), "套餐     1\nplan b  20\n");
}

TEST_F(Report, InspectFitsTheTerminal) {
  Table table = SimulateCustomers(300, 1);
  table.columns[1].spec.name = std::string(90, 'x') + "\x1b[2J";
  table.columns[2].spec.name = "客户在本公司已经连续使用服务的总月数（含试用期）";
  const TableSummary summary = Inspect(table, {}, context_);
  for (const size_t width : {50, 80}) {
    std::istringstream text(ToText(summary, width));
    for (std::string line; std::getline(text, line);) {
      EXPECT_LE(DisplayWidth(line), width) << line;
      EXPECT_EQ(line, Printable(line));
    }
  }
}

TEST_F(Report, TheProgressBarGivesTheTimeLeft) {
  EXPECT_EQ(cli::ProgressLine("Training", 0.25, 10, 80),
            "Training [#####               ] 25%, 30 s left");
}

}  // namespace
}  // namespace churnlab
