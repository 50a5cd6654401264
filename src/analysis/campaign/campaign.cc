#include "analysis/campaign/campaign.h"

#include <cstring>
#include <future>
#include <limits>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/cell_format.h"
#include "data/table/collector.h"
#include "math/metrics/proportions.h"

namespace churnlab {
namespace {

using Rule = CampaignSummary::Rule;
using Standing = Prospect::Standing;

constexpr double kUsualControlShare = 0.1;

// A Spool holds tables, so the prospects' bytes travel as a column of numbers.
Table Pack(const std::vector<Prospect>& prospects) {
  static_assert(sizeof(Prospect) % sizeof(double) == 0 && std::is_trivially_copyable_v<Prospect>);
  Column bytes{.numbers =
                   std::vector<double>(prospects.size() * (sizeof(Prospect) / sizeof(double)))};
  if (!prospects.empty())
    std::memcpy(bytes.numbers.data(), prospects.data(), prospects.size() * sizeof(Prospect));
  return {.columns = {std::move(bytes)}};
}

std::vector<Prospect> Unpack(const Table& packed) {
  std::vector<Prospect> prospects(packed.rows() * sizeof(double) / sizeof(Prospect));
  if (!prospects.empty())
    std::memcpy(static_cast<void*>(prospects.data()), packed.columns[0].numbers.data(),
                packed.rows() * sizeof(double));
  return prospects;
}

}  // namespace

void CheckCampaignOptions(const CampaignOptions& options) {
  const Money checked(options.money);
  if (const double share = options.control.value_or(0); !(share >= 0 && share < 1))
    Fail("[[control]] is a share from 0 to below 1, such as 0.1 for 10%, not {}.", share);
}

Campaign::Campaign(const ChurnModel::Parts& model, const CampaignOptions& options, Outputs outputs,
                   Context& context)
    : model_(model),
      options_(options),
      outputs_(outputs),
      context_(context),
      money_(options.money),
      exclusions_(options.exclude, model.id),
      reason_writer_(model, options),
      control_(
          options.control.value_or(model.uplift && !outputs.is_piece ? kUsualControlShare : 0)),
      latest_rows_(model.is_panel) {
  CheckCampaignOptions(options);
  if (model.uplift && options.money.save_rate)
    Fail("This model has measured each customer's uplift, so it takes no [[save-rate]].");
  const bool compared =
      outputs.compare_all || outputs.calls != nullptr || (model.uplift && !outputs.is_piece);
  summary_.terms = money_.terms();
  summary_.by_uplift = model.uplift != nullptr;
  if (model.uplift) summary_.terms.save_rate.reset();
  summary_.save_rate_assumed = summary_.terms.save_rate && !options.money.save_rate;
  summary_.rule = options.money.cost               ? Rule::kGain
                  : options.top                    ? Rule::kTop
                  : compared || money_.has_value() ? Rule::kTenth
                                                   : Rule::kCutoff;
  if (summary_.rule == Rule::kCutoff)
    summary_.cutoff = model.uplift ? model.uplift->contact_cutoff : model.contact_cutoff;
  ranked_ = compared || options.top || control_ > 0 || summary_.rule == Rule::kTenth;
  layout_ = {.advice = options.reasons +
                       (model.uplift ? std::min<size_t>(model.uplift->offers.size(), 2) : 0),
             .ranks = ranked_ && (options.top || control_ > 0 || money_.has_value()),
             .gains = money_.has_value(),
             .controls = control_ > 0};
}

Schema Campaign::BatchSchema() const {
  Schema schema = model_.schema;
  AlsoRead(money_.column(), ColumnType::kNumber, schema);
  for (const std::string& name : exclusions_.headings()) AlsoRead(name, ColumnType::kText, schema);
  for (const std::string& name : options_.carry) AlsoRead(name, ColumnType::kText, schema);
  return schema;
}

Column Campaign::Identifiers(const Table& batch) const {
  if (const Column* id = FindColumn(batch, model_.id)) return ToText(*id);
  if (!model_.id.empty()) {
    context_.Warn(fmt::format("{} lacks the identifier {}, so the scores carry row numbers.",
                              batch.name, Quote(model_.id)));
  }
  Column numbers{{.name = "row"}};
  for (size_t row = 1; row <= batch.rows(); ++row)
    numbers.numbers.push_back(static_cast<double>(rows_ + row));
  return numbers;
}

std::vector<Column> Campaign::Carried(const Table& batch) const {
  std::vector<std::string> taken = {model_.id};
  std::vector<Column> carried;
  for (const std::string& name : options_.carry) {
    const Column* column = FindColumn(batch, name, ColumnType::kText);
    if (column == nullptr) column = FindColumn(batch, name);
    if (column == nullptr)
      Fail("{} has no column {} for [[carry]]. `inspect` shows its columns.", batch.name,
           Quote(name));
    if (FindName(taken, name)) continue;
    taken.push_back(name);
    carried.push_back(ToText(*column));
  }
  return carried;
}

void Campaign::Identify(const Table& batch, const Column& ids,
                        std::vector<Prospect>& prospects) const {
  const Column* time = FindColumn(batch, model_.time);
  for (size_t row = 0; row < prospects.size(); ++row) {
    const bool named = !ids.IsNumeric() && !ids.IsMissing(row);
    prospects[row].customer = named ? HashIdentifier(ids.texts[row]) : Scramble(~(rows_ + row));
    if (time != nullptr) prospects[row].period = PeriodAt(*time, row);
  }
}

double Campaign::LeastPriority() const {
  // A contact that gains nothing is not made.
  const bool may_lose = money_.has_value() || model_.uplift;
  return std::max(may_lose ? std::numeric_limits<double>::min() : 0, summary_.cutoff);
}

void Campaign::AddAdvice(const Uplifts& uplifts, std::vector<Column>& advice) const {
  Column& values = advice.emplace_back(
      Column{{.name = "uplift", .decimals = kRiskDecimals, .padded_decimals = kRiskDecimals},
             uplifts.values});
  for (double& value : values.numbers) value = RoundToWrittenForm(values.spec, value);
  if (model_.uplift->offers.size() == 1) return;
  Column& names = advice.emplace_back(Column{{.name = "offer", .type = ColumnType::kText}});
  for (const int32_t offer : uplifts.offers)
    names.texts.push_back(model_.uplift->offers[offer].name);
}

void Campaign::Add(const Table& batch, std::vector<double> risks, Reasons reasons,
                   const Labels& labels, const Uplifts& uplifts) {
  table_name_ = batch.name;
  const std::vector<bool> excluded = exclusions_.Match(batch);
  std::vector<double> gains = money_.Values(batch);
  if (outputs_.preview != nullptr)
    outputs_.preview->See(batch, money_.has_value() ? gains : std::vector<double>());
  std::vector<Prospect> prospects(batch.rows());
  for (size_t row = 0; row < prospects.size(); ++row) {
    Prospect& prospect = prospects[row];
    valued_ = valued_ || !std::isnan(gains[row]);
    const double chance = model_.uplift ? uplifts.values[row] : money_.ChanceOfSaving(risks[row]);
    if (money_.has_value()) gains[row] = money_.Gain(chance, gains[row]);
    prospect.priority = money_.has_value() ? gains[row] : model_.uplift ? chance : risks[row];
    // To drive away one who is worth less than nothing is no gain that we seek.
    if (model_.uplift && !std::isnan(prospect.priority))
      prospect.priority =
          chance > 0 ? Merit(prospect.priority, risks[row]) : -std::abs(prospect.priority);
    prospect.main_reason = reasons.main[row];
    if (!std::isfinite(prospect.priority)) prospect.standing = Standing::kNoValue;
    if (excluded[row]) prospect.standing = Standing::kExcluded;
    if (labels[row] == 1) prospect.standing = Standing::kLeft;
    prospect.stayed = labels[row] == 0;
  }
  if (model_.uplift) AddAdvice(uplifts, reasons.columns);
  Table draft = MakeDraft(Identifiers(batch), std::move(risks), std::move(gains),
                          std::move(reasons.columns), Carried(batch));
  Identify(batch, draft.columns[kDraftId], prospects);
  for (const Prospect& prospect : prospects)
    latest_rows_.Track(prospect, /*wanted=*/ranked_ || prospect.priority >= LeastPriority());
  drafts_.Add(std::move(draft));
  prospects_.Add(Pack(prospects));
  rows_ += batch.rows();
}

void Campaign::Settle(std::span<Prospect> prospects, size_t first_row) {
  for (size_t i = 0; i < prospects.size(); ++i) {
    Prospect& prospect = prospects[i];
    summary_.repeated_rows += latest_rows_.Settle(prospect, first_row + i) ? 1 : 0;
    if (!ranked_ && prospect.standing == Standing::kOpen && prospect.priority >= LeastPriority())
      prospect.standing = Standing::kContact;
  }
}

std::vector<Prospect> Campaign::Rank() {
  std::vector<Prospect> all;
  all.reserve(rows_);
  prospects_.Replay([&](const Table& packed) {
    const std::vector<Prospect> some = Unpack(packed);
    all.insert(all.end(), some.begin(), some.end());
  });
  Settle(all, 0);
  const std::optional<size_t> most =
      summary_.rule == Rule::kTenth ? std::nullopt : std::optional(options_.top.value_or(SIZE_MAX));
  summary_.capped = RankProspects({LeastPriority(), most, control_, context_.seed()}, all) &&
                    summary_.rule == Rule::kGain;
  return all;
}

void Campaign::Tally(const Prospect& prospect, double risk, double chance) {
  // In the order of Standing.
  constexpr std::array kCounts = {&CampaignSummary::passed_over, &CampaignSummary::without_value,
                                  &CampaignSummary::excluded,    &CampaignSummary::left,
                                  &CampaignSummary::absent,      &CampaignSummary::earlier_rows,
                                  &CampaignSummary::contacts,    &CampaignSummary::controls};
  ++(summary_.*kCounts.at(static_cast<size_t>(prospect.standing)));
  if (prospect.standing >= Standing::kLeft && !prospect.IsListed()) return;
  summary_.expected_leavers += risk;
  summary_.without_uplift += prospect.standing == Standing::kOpen && chance <= 0 ? 1 : 0;
  if (prospect.IsListed() && prospect.main_reason >= 0) ++main_reasons_[prospect.main_reason];
  if (prospect.standing != Standing::kContact) return;
  summary_.expected_leavers_contacted += risk;
  summary_.expected_saved += chance;
  if (!money_.has_value()) return;
  summary_.expected_gain.value += prospect.priority;
  gain_variance_ += money_.Variance(chance, prospect.priority);
}

Table Campaign::Decide(Table draft, std::span<const Prospect> prospects) {
  RowList listed;
  for (size_t row = 0; row < prospects.size(); ++row) {
    const double risk = draft.columns[kDraftRisk].numbers[row];
    Tally(prospects[row], risk,
          model_.uplift ? draft.columns[kDraftAdvice + options_.reasons].numbers[row]
                        : money_.ChanceOfSaving(risk));
    if (outputs_.preview != nullptr) {
      outputs_.preview->Settle(draft, row, prospects[row], options_.reasons, summary_.by_uplift,
                               reason_writer_.ColumnOf(prospects[row].main_reason));
    }
    if (outputs_.calls == nullptr || !prospects[row].IsListed()) continue;
    listed.push_back(row);
    listed_.push_back(prospects[row]);
  }
  if (listed_draft_.columns.empty()) listed_draft_ = Take(draft, {});
  AppendRows(Take(draft, listed), listed_draft_);
  return MakeScores(std::move(draft), prospects, layout_);
}

void Campaign::WriteCalls() {
  RowList by_rank(listed_.size());
  for (size_t i = 0; i < listed_.size(); ++i) by_rank[listed_[i].rank - 1] = i;
  outputs_.calls->Write(MakeCalls(Take(listed_draft_, by_rank), Take(listed_, by_rank), layout_));
}

void Campaign::JudgeControlGroup() {
  const size_t listed = summary_.controls + summary_.contacts;
  if (listed == 0) return;
  if (summary_.controls == 0 || summary_.contacts == 0) {
    return context_.Warn(Message("{} of a list of {} leaves nobody {}.",
                                 Spell("control", fmt::to_string(control_)), Grouped(listed),
                                 summary_.controls == 0 ? "held back" : "to contact"));
  }
  const auto contacts = static_cast<double>(summary_.contacts);
  const double risk = summary_.expected_leavers_contacted / contacts;
  const double effect = std::min(summary_.expected_saved / contacts, risk);
  const double power =
      PowerToTell(risk, static_cast<double>(summary_.controls), risk - effect, contacts);
  summary_.control_power = power;
  if (power >= 0.5) return;
  context_.Warn(
      Message("The control group of {} is too small to show anything: it would miss a save rate of "
              "{:.2g}% in {:.0f}% of "
              "campaigns. `campaign plan` gives the sizes, from {} and {}.",
              Grouped(summary_.controls), 100 * effect / risk, 100 * (1 - power),
              Spell("churn-rate", fmt::format("{:.2g}", risk)),
              Spell("save-rate", fmt::format("{:.2g}", effect / risk))));
}

CampaignSummary Campaign::Finish() {
  if (!valued_) money_.RefuseEmptyColumn();
  size_t row = 0;
  prospects_.Replay([&](const Table& packed) {
    for (const Prospect& prospect : Unpack(packed)) latest_rows_.See(prospect, row++);
  });
  const std::vector<Prospect> ranked = ranked_ ? Rank() : std::vector<Prospect>();
  row = 0;
  prospects_.Rewind();
  drafts_.Rewind();
  // The next batch is read back and settled while this one is written.
  const auto prepare = [&]() -> Table {
    std::optional<Table> draft = drafts_.TakeNext();
    if (!draft) return {};
    const size_t first = std::exchange(row, row + draft->rows());
    if (ranked_) return Decide(std::move(*draft), std::span(ranked).subspan(first, row - first));
    std::vector<Prospect> prospects = Unpack(*prospects_.Next());
    Settle(prospects, first);
    return Decide(std::move(*draft), prospects);
  };
  for (Table scores = prepare(); !scores.columns.empty();) {
    context_.ThrowIfCancelled();
    std::future<Table> next =
        std::async(context_.threads() > 1 ? std::launch::async : std::launch::deferred, prepare);
    if (outputs_.scores != nullptr) outputs_.scores->Write(scores);
    drafts_.Recycle(std::exchange(scores, next.get()));
  }
  if (outputs_.calls != nullptr) WriteCalls();
  if (outputs_.preview != nullptr) outputs_.preview->Finish(control_, options_.top);

  if (control_ > 0) JudgeControlGroup();
  if (summary_.without_value > 0) {
    context_.Warn(fmt::format("{}: left {} off the list for having no number in {}.", table_name_,
                              Counted(summary_.without_value, "customer"), Quote(money_.column())));
  }
  Estimate& gain = summary_.expected_gain;
  const double margin = 1.96 * std::sqrt(gain_variance_);
  gain = {gain.value, gain.value - margin, gain.value + margin};
  for (const auto& [kind, count] : main_reasons_) {
    if (count >= kFewestCustomers)
      summary_.main_reasons.emplace_back(reason_writer_.Kind(kind), count);
  }
  std::ranges::stable_sort(summary_.main_reasons,
                           [](const auto& a, const auto& b) { return a.second > b.second; });
  return summary_;
}

}  // namespace churnlab
