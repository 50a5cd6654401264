#include "report/render.h"

#include "report/analysis_page.h"
#include "report/audit_page.h"
#include "report/drivers_section.h"
#include "report/experiment_page.h"
#include "report/lifetime_page.h"
#include "report/monthly_pages.h"
#include "report/study_page.h"

namespace churnlab {
namespace {

template <typename Summary>
Documents RenderOne(const Summary& summary, Workspace& workspace) {
  if constexpr (requires { PageOnRequest(summary, RunRecord()); }) {
    if (!workspace.settings().page.empty()) {
      const RunRecord run = workspace.Record(/*for_page=*/true);
      return {ToJson(summary, run), PageOnRequest(summary, run)};
    }
  }
  if constexpr (requires { ToHtml(summary, RunRecord()); }) {
    const RunRecord run = workspace.Record(/*for_page=*/true);
    return {ToJson(summary, run), ToHtml(summary, run)};
  } else {
    return {ToJson(summary, workspace.Record(/*for_page=*/false))};
  }
}

Documents RenderOne(const AnalysisSummary& summary, Workspace& workspace) {
  // Drawing may warn, so it comes before the record.
  const std::string drawing = DrawForPage(summary.network.graph, workspace.context());
  const RunRecord run = workspace.Record(/*for_page=*/true);
  return {ToJson(summary, run), ToHtml(summary, drawing, run)};
}

}  // namespace

Documents Render(const AnySummary& summary, Workspace& workspace) {
  return std::visit([&](const auto& one) { return RenderOne(one, workspace); }, summary);
}

}  // namespace churnlab
