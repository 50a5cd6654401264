#pragma once

#include <span>

#include "analysis/campaign/call_list.h"
#include "churnlab/table.h"

// The columns of the scores and of the call list.
namespace churnlab {

// A draft holds what is known of some rows before the list is chosen: these, and then the advice
// (the reasons, and any uplift and offer) and the carried columns.
enum DraftColumn : size_t { kDraftId, kDraftRisk, kDraftGain, kDraftAdvice };

// Whether the scores of any model may have a column of that name.
bool IsOurColumn(const std::string& name);

Table MakeDraft(Column id, std::vector<double> risks, std::vector<double> gains,
                std::vector<Column> advice, std::vector<Column> carried);

// How many columns of advice a draft has, and which optional columns are written.
struct SheetLayout {
  size_t advice = 0;
  bool ranks = false;
  bool gains = false;
  bool controls = false;
};

// There is a prospect for each row of the draft.
Table MakeScores(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout);
Table MakeCalls(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout);

}  // namespace churnlab
