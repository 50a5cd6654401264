#include "analysis/serving/served_model.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "analysis/campaign/sheet.h"
#include "base/checksum.h"
#include "base/fail.h"
#include "data/dataset/as_of.h"
#include "data/table/cell_format.h"
#include "models/predict/dated_batches.h"
#include "models/predict/outcomes.h"

namespace churnlab {
namespace {

CampaignOptions TermsOf(const ServeOptions& options) {
  CampaignOptions terms;
  terms.reasons = options.reasons;
  terms.hide_reason = options.hide_reason;
  terms.as_of = options.as_of;
  return terms;
}

double DayOfRequest(const std::string& asked, const std::string& usual) {
  if (asked.empty()) {
    return ParseAsOf(usual).value_or(
        SecondsAt(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now())));
  }
  if (const std::optional<double> day = ParseValue(asked, /*date=*/true)) return *day;
  throw BadRequest(R"("as_of" takes a date such as 2023-01-31.)");
}

}  // namespace

std::string JsonText(const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return '"' + text + '"';
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ServedModel::ServedModel(std::string bytes, const ServeOptions& options)
    : sha256_(Sha256Of(bytes)),
      model_(ChurnModel::Deserialize(std::move(bytes))),
      parts_(ChurnModel::Parts::Of(model_)),
      campaign_(TermsOf(options)),
      reader_(parts_.schema),
      reason_writer_(parts_, campaign_),
      id_key_(IsOurColumn(parts_.id) ? parts_.id + "_original" : parts_.id),
      watch_(parts_.profile) {
  if (parts_.logs)
    Fail(
        "This model makes its features from logs, which a request does not have. Use `score` with "
        "[[into]].");
  ParseAsOf(options.as_of);
}

ServedModel::Answer ServedModel::Score(std::string_view body) const {
  // A larger one would keep its memory.
  constexpr size_t kMostRowsKept = 16;
  RequestReader::Request request;
  if (const std::lock_guard lock(mutex_); !spare_requests_.empty()) {
    request = std::move(spare_requests_.back());
    spare_requests_.pop_back();
  }
  reader_.Read(body, request);
  Answer answer = Score(request);
  const std::lock_guard lock(mutex_);
  watch_.Add(request.rows);
  if (answer.rows <= kMostRowsKept) spare_requests_.push_back(std::move(request));
  return answer;
}

ServedModel::Answer ServedModel::Score(RequestReader::Request& request) const {
  Table& table = request.rows;
  const double today = DayOfRequest(request.as_of, campaign_.as_of);
  if (parts_.dating) ShiftToTraining(parts_, today, table);
  const Context alone(0, 1);
  const RowList rows = AllRows(table.rows());
  const std::vector<double> risks = parts_.risk.Risks(table, rows, alone);
  Reasons reasons = reason_writer_.Blank(rows.size());
  reason_writer_.Fill(*parts_.risk.classifier, table, rows, alone, reasons);
  const Uplifts uplifts = parts_.uplift ? parts_.uplift->Predict(table, risks, alone) : Uplifts();
  const Column* id = parts_.id.empty() ? nullptr : &table.Get(parts_.id);
  if (id != nullptr && !request.given[id - table.columns.data()]) id = nullptr;
  const Column& target = table.Get(TargetOf(parts_.schema).name);

  std::string json = R"({"scores":[)";
  const auto out = std::back_inserter(json);
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? "null" : JsonText(text);
  };
  for (const size_t row : rows) {
    const bool has_left = !target.IsMissing(row) && parts_.level_labels[target.codes[row]] == 1;
    const bool is_listed =
        parts_.uplift ? uplifts.values[row] > 0 &&
                            Merit(uplifts.values[row], risks[row]) >= parts_.uplift->contact_cutoff
                      : risks[row] >= parts_.contact_cutoff;
    fmt::format_to(out, R"({}{{{}:{},"churn_probability":{},"contact":{:d})", row == 0 ? "" : ",",
                   JsonText(id != nullptr ? id_key_ : "row"),
                   id != nullptr ? text_or_null(id->Text(row)) : std::to_string(row + 1),
                   risks[row], is_listed && !has_left);
    for (const Column& reason : reasons.columns)
      fmt::format_to(out, R"(,"{}":{})", reason.spec.name, text_or_null(reason.texts[row]));
    if (parts_.uplift)
      fmt::format_to(out, R"(,"uplift":{:.{}f})", uplifts.values[row], kRiskDecimals);
    if (parts_.uplift && parts_.uplift->offers.size() > 1)
      json += R"(,"offer":)" + JsonText(parts_.uplift->offers[uplifts.offers[row]].name);
    json += '}';
  }
  json += R"(],"warnings":[)";
  for (const std::string& warning : request.warnings)
    json += (json.back() == '[' ? "" : ",") + JsonText(warning);
  json += parts_.dating ? fmt::format(R"(],"as_of":"{}"}})", FormatIsoDate(today)) : "]}";
  return {std::move(json), rows.size()};
}

std::pair<std::vector<ColumnDrift>, size_t> ServedModel::DriftSoFar() const {
  const std::lock_guard lock(mutex_);
  return {watch_.Measure(), watch_.rows()};
}

}  // namespace churnlab
