// Opens the pages in headless Chromium.

#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;

// A page may run no script, so this one measures it from outside, in a frame of each width.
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
      foreign: page.querySelectorAll('script, [src], [href]:not([href^="#"], [href="data:,"]), #cell').length,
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

  Visit Open(const std::string& page) {
    scratch_.Write("harness.html", fmt::format(kHarness, page));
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
      "churnlab lifetime past.csv --tenure $(head -1 past.csv | cut -d, -f3) -o o &&"
      "churnlab campaign measure past.csv --treatment $(head -1 past.csv | cut -d, -f4) "
      "--untreated x -o o &&"
      "churnlab study past.csv --repeats 1 --scales 1,2 --steps 5 --layers 8 -o o &&"
      "churnlab synth audit --train past.csv --holdout today.csv --synthetic o/synthetic.csv -o o");
  ASSERT_EQ(made.status, 0) << made.err;
  for (const std::string page :
       {"o/report.html", "o/study.html", "o/lifetime.html", "o/campaign.html", "o/audit.html"}) {
    SCOPED_TRACE(page);
    const Visit visit = Open(page);
    EXPECT_THAT(visit.log, Not(HasSubstr(":CONSOLE")));
    ASSERT_EQ(visit.frames.size(), 2);
    for (const json& frame : visit.frames) {
      EXPECT_EQ(frame["overflow"], 0);
      EXPECT_EQ(frame["foreign"], 0);
      EXPECT_EQ(frame["clipped"].dump(), "[]");
      EXPECT_GT(frame["charts"], page == "o/campaign.html" ? 0 : page == "o/lifetime.html" ? 3 : 5);
      EXPECT_EQ(frame["text"], true);
    }
  }
}

}  // namespace
}  // namespace churnlab
