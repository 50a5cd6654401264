// Opens the pages in headless Chromium.

#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "data/table/collector.h"
#include "data/table/columns.h"
#include "jobs/shared_options.h"
#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;

// Measures a page from outside, in a frame of each width.
constexpr const char* kHarness =
    R"(<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,">
<iframe src="{0}" width="1280"></iframe><iframe src="{0}" width="360"></iframe><pre></pre>
<script>onload = () => document.querySelector('pre').textContent = JSON.stringify(
  [...document.querySelectorAll('iframe')].map(({{contentDocument: page}}) => {{
    page.querySelectorAll('details').forEach(part => part.open = true);
    const sticksOut = text => {{
      const [own, chart] = [text, text.closest('svg')].map(part => part.getBoundingClientRect());
      return own.left < chart.left - 2 || own.right > chart.right + 2;
    }};
    return {{
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      charts: page.querySelectorAll('svg').length,
      clipped: [...page.querySelectorAll('svg text')].filter(sticksOut).map(text => text.textContent),
      foreign: page.querySelectorAll('[src], [href]:not([href^="#"], [href="data:,"]), #cell').length,
      text: page.body.textContent.includes('客户在本公司')}};
  }}));</script>)";

class Browser : public TableTest {
 protected:
  struct Visit {
    json frames;
    // The console's messages, among them each request that the page's policy blocked.
    std::string log;
  };

  void SetUp() override {
    if (RunShell(scratch_, "command -v chromium").status != 0)
      GTEST_SKIP() << "chromium is not on PATH";
  }

  Visit Open(const std::string& page) { return Run(fmt::format(kHarness, page)); }

  Visit Run(const std::string& harness) {
    scratch_.Write("harness.html", harness);
    // Chromium does not start its sandbox as root.
    const ShellResult outcome = RunShell(
        scratch_,
        fmt::format(
            "timeout 120 chromium --headless {} --disable-gpu --no-first-run "
            "--disable-background-networking "
            "--disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' "
            "--user-data-dir=profile --allow-file-access-from-files --enable-logging=stderr "
            "--dump-dom harness.html",
            geteuid() == 0 ? "--no-sandbox" : ""));
    const size_t start = outcome.out.find("<pre>");
    EXPECT_NE(start, std::string::npos) << outcome.err;
    return {json::parse(outcome.out.substr(start + 5, outcome.out.find("</pre>") - start - 5)),
            outcome.err};
  }

  void ExpectTheNumbersOfQuery(const json& what_if) {
    const BayesianNetwork network = BayesianNetwork::Load(scratch_.Path("network"));
    ASSERT_GE(what_if["seen"].size(), 3);
    for (const json& step : what_if["seen"]) {
      const std::vector<Given> given = SplitGiven("given", step["given"], network.graph().nodes);
      for (const auto& [column, shares] : step["shares"].items()) {
        const Posterior wanted = network.Query(column, given, context_);
        ASSERT_EQ(shares.size(), wanted.levels.size()) << column;
        for (size_t i = 0; i < shares.size(); ++i)
          EXPECT_NEAR(shares[i], wanted.levels[i].second, 1e-8) << column << step["given"];
      }
    }
    EXPECT_EQ(what_if["pressedAfterClear"], 0);
  }

  void ExpectThePlansOfScore(const json& plans, const std::string& value) {
    const ChurnModel model = ChurnModel::Load(scratch_.Path("o/model.churn"));
    for (const json& plan : plans) {
      const auto number = [&](const char* key) { return std::stod(plan[key].get<std::string>()); };
      CampaignOptions options{.money = {value, number("cost"), number("rate") / 100}};
      if (!plan["budget"].get<std::string>().empty())
        options.top = static_cast<size_t>(number("budget") / number("cost"));
      TableCollector scores;
      const CampaignSummary wanted =
          model
              .Score(*OpenTable(scratch_.Path("today.csv"), {}, context_), options, scores,
                     context_)
              .campaign;
      EXPECT_EQ(number("contacts"), wanted.contacts) << plan;
      EXPECT_NEAR(number("profit"), wanted.expected_gain.value, 0.01) << plan;
    }
    EXPECT_NE(plans[0]["profit"], plans[1]["profit"]);
  }

  void ExpectTheCustomersOfTheList(const json& seen) {
    const Table calls = ReadTable(scratch_.Path("o/calls.csv"), {}, context_);
    const Texts ids = Cells(calls.columns[1]);
    EXPECT_EQ(seen["first"], Texts(ids.begin(), ids.begin() + 10));
    EXPECT_EQ(seen["reasons"][0], Printable(calls.Get("reason_1").Text(0)));
    EXPECT_EQ(seen["risks"][0], std::ranges::max(calls.Get("churn_probability").numbers));
    EXPECT_EQ(seen["found"], Texts{ids[3]});
  }

  // Analyzes past.csv and today.csv, uses the report, and returns what was seen.
  json UseTheReport(const std::string& value) {
    const ShellResult made = RunShell(
        scratch_, fmt::format("churnlab analyze past.csv --score today.csv --value '{}' --cost 4 "
                              "--no-synthetic --bootstrap 0 -o o && churnlab network learn "
                              "past.csv --target churned --bootstrap 0 -o network",
                              value));
    EXPECT_EQ(made.status, 0) << made.err;
    const Visit visit = Run(
        R"(<meta charset="utf-8"><link rel="icon" href="data:,"><iframe src="o/report.html"></iframe><pre></pre><script src=")" CHURNLAB_TESTS
        R"(/report/visitor.js"></script>)");
    EXPECT_THAT(visit.log, Not(HasSubstr(":CONSOLE")));
    EXPECT_EQ(visit.frames["markup"], 0);
    ExpectTheNumbersOfQuery(visit.frames["whatIf"]);
    ExpectThePlansOfScore(visit.frames["plans"], value);
    ExpectTheCustomersOfTheList(visit.frames["customers"]);
    return visit.frames;
  }

  // The same customers under other identifiers, and with no outcome.
  Table WritePastAndToday(Table table) {
    WriteTable(table, scratch_.Path("past.csv"));
    table.columns.pop_back();
    for (std::string& id : table.columns[0].texts) id += R"(<b id="cell">)";
    WriteTable(table, scratch_.Path("today.csv"));
    return table;
  }
};

TEST_F(Browser, TheHarnessSeesARequestAndASidewaysScroll) {
  scratch_.Write("bad.html",
                 R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
      <img src="absent.png"><svg width="500"><text x="490" y="20">cut off</text></svg>)");
  const Visit visit = Open("bad.html");
  EXPECT_THAT(visit.log, HasSubstr(":CONSOLE"));
  EXPECT_EQ(visit.frames[0]["overflow"], 0);
  EXPECT_GT(visit.frames[1]["overflow"], 100);
  EXPECT_EQ(visit.frames[1]["foreign"], 1);
  EXPECT_EQ(visit.frames[1]["clipped"].size(), 1);
}

TEST_F(Browser, TheReportAnswersAsTheCommandsDo) {
  const Table today = WritePastAndToday(SimulateCustomers(1200, 1));
  const json seen = UseTheReport("monthly_charge")["customers"];
  const Segment segment =
      LearnNetwork(SimulateCustomers(1200, 1), {.target = "churned"}, {.bootstrap = 0}, context_)
          .summary.segments.at(0);
  ASSERT_EQ(seen["segment"], segment.description);
  const BayesianNetwork network = BayesianNetwork::Load(scratch_.Path("network"));
  const Texts ids = Cells(today.columns[0]);
  Texts wanted = Cells(ReadTable(scratch_.Path("o/calls.csv"), {}, context_).columns[1]);
  wanted.resize(std::min<size_t>(wanted.size(), 500));
  std::erase_if(wanted, [&](const std::string& id) {
    return std::ranges::any_of(segment.conditions, [&](const Given& condition) {
      const std::string cell =
          today.Get(condition.column).Text(std::ranges::find(ids, id) - ids.begin());
      return network.Query("churned", {{condition.column, cell}}, context_).given.at(0).second !=
             condition.value;
    });
  });
  EXPECT_THAT(wanted, AllOf(Not(IsEmpty()),
                            testing::UnorderedElementsAreArray(seen["inSegment"].get<Texts>())));
}

TEST_F(Browser, TheReportWorksWithMarkupInEveryNameAndLevel) {
  const std::string path = CHURNLAB_SHARED "/cases/score-markup.csv";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "There is no " << path;
  WritePastAndToday(ReadTable(path, {}, context_));
  UseTheReport("fee {{ 7*7 }}");
}

TEST_F(Browser, EachPageFitsADesktopAndAPhoneAndLoadsNothing) {
  Table table = SimulateCustomers(900, 1);
  table.columns[2].spec.name = "客户在本公司已经连续使用服务的总月数（含试用期及暂停服务的月份）";
  table.columns[3].spec.name =
      "the_kind_of_contract_that_the_customer_had_at_the_end_of_the_last_billing_period";
  table.columns[3].spec.levels = {"<b id=\"cell\">按月付费，可以随时取消的合同类型</b>",
                                  "One year, paid in advance by bank transfer (automatic)", "x"};
  const RowList rows = AllRows(900);
  WriteTable(Take(table, std::span(rows).first(600)), scratch_.Path("past.csv"));
  WriteTable(Take(table, std::span(rows).last(300)), scratch_.Path("today.csv"));
  const ShellResult made = RunShell(
      scratch_,
      "churnlab analyze past.csv --score today.csv --value monthly_charge --cost 5 --steps 5 "
      "--layers 8 -o o &&"
      "churnlab score o/model.churn today.csv -o s.csv --page o/score.html &&"
      "churnlab evaluate o/model.churn today.csv --page o/evaluate.html &&"
      "churnlab lifetime past.csv --tenure $(head -1 past.csv | cut -d, -f3) -o o &&"
      "churnlab campaign measure past.csv --treatment $(head -1 past.csv | cut -d, -f4) "
      "--untreated x -o o &&"
      "churnlab study past.csv --repeats 1 --scales 1,2 --steps 5 --layers 8 -o o &&"
      "churnlab synth audit --train past.csv --holdout today.csv --synthetic o/synthetic.csv -o o");
  ASSERT_EQ(made.status, 0) << made.err;
  for (const std::string page :
       {"o/report.html", "o/study.html", "o/lifetime.html", "o/campaign.html", "o/audit.html",
        "o/score.html", "o/evaluate.html"}) {
    SCOPED_TRACE(page);
    const Visit visit = Open(page);
    EXPECT_THAT(visit.log, Not(HasSubstr(":CONSOLE")));
    ASSERT_EQ(visit.frames.size(), 2);
    for (const json& frame : visit.frames) {
      EXPECT_EQ(frame["overflow"], 0);
      EXPECT_EQ(frame["foreign"], 0);
      EXPECT_EQ(frame["clipped"].dump(), "[]");
      EXPECT_GT(frame["charts"],
                IsOneOf(page, {"o/campaign.html", "o/score.html", "o/evaluate.html"}) ? 0
                : page == "o/lifetime.html"                                           ? 3
                                                                                      : 5);
      EXPECT_EQ(frame["text"], true);
    }
  }
}

}  // namespace
}  // namespace churnlab
