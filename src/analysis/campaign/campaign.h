#pragma once

#include <map>

#include "analysis/campaign/exclusions.h"
#include "analysis/campaign/latest_rows.h"
#include "analysis/campaign/list_preview.h"
#include "analysis/campaign/money.h"
#include "analysis/campaign/reasons.h"
#include "analysis/campaign/sheet.h"
#include "data/table/spool.h"

namespace churnlab {

// Refuses money terms or a control share that no table could make valid.
void CheckCampaignOptions(const CampaignOptions& options);

// Decides whom to contact among scored batches, and writes the scores and the call list.
class Campaign {
 public:
  struct Outputs {
    // Either may be null.
    TableSink* scores = nullptr;
    TableSink* calls = nullptr;
    // Ranks all customers against each other. Otherwise, unless `calls` or an option needs ranks,
    // each is judged alone, in bounded memory.
    bool compare_all = false;
    // The rows are only some of a table, and cannot be ranked against the rest.
    bool is_piece = false;
    // May be null. It needs a ranked list.
    ListPreview* preview = nullptr;
  };

  Campaign(const ChurnModel::Parts& model, const CampaignOptions& options, Outputs outputs,
           Context& context);

  // The columns to read for Add: the model's, and those that the options name.
  [[nodiscard]] Schema BatchSchema() const;
  [[nodiscard]] const Exclusions& exclusions() const { return exclusions_; }
  [[nodiscard]] const ReasonWriter& reason_writer() const { return reason_writer_; }

  // `risks` (0 to 1), `reasons` and `labels` are by row of the batch. A label of 1 has left.
  // `uplifts` is read only for a model that has them.
  void Add(const Table& batch, std::vector<double> risks, Reasons reasons, const Labels& labels,
           const Uplifts& uplifts);
  // Chooses the list and writes the outputs. Call it once, after the last batch.
  CampaignSummary Finish();

 private:
  [[nodiscard]] Column Identifiers(const Table& batch) const;
  [[nodiscard]] std::vector<Column> Carried(const Table& batch) const;
  void Identify(const Table& batch, const Column& ids, std::vector<Prospect>& prospects) const;
  [[nodiscard]] double LeastPriority() const;
  // Every row's prospect, with its place on the list.
  std::vector<Prospect> Rank();
  void Settle(std::span<Prospect> prospects, size_t first_row);
  void AddAdvice(const Uplifts& uplifts, std::vector<Column>& advice) const;
  // `chance` is that of being saved by a contact.
  void Tally(const Prospect& prospect, double risk, double chance);
  void JudgeControlGroup();
  // Tallies the rows, keeps those on the list, and returns their scores.
  Table Decide(Table draft, std::span<const Prospect> prospects);
  void WriteCalls();

  const ChurnModel::Parts& model_;
  const CampaignOptions& options_;
  Outputs outputs_;
  Context& context_;
  Money money_;
  Exclusions exclusions_;
  ReasonWriter reason_writer_;
  SheetLayout layout_;
  double control_;
  bool ranked_;

  std::string table_name_;
  size_t rows_ = 0;
  bool valued_ = false;
  LatestRows latest_rows_;
  // Nothing is written until every row is in, since a later one may say that its customer has left.
  Spool drafts_;
  Spool prospects_;
  // The rows on the list, kept for `calls`.
  Table listed_draft_;
  std::vector<Prospect> listed_;

  CampaignSummary summary_;
  double gain_variance_ = 0;
  std::map<int32_t, size_t> main_reasons_;
};

}  // namespace churnlab
