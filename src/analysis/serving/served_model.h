#pragma once

#include <mutex>

#include "analysis/campaign/reasons.h"
#include "analysis/serving/request_rows.h"
#include "churnlab/serve.h"
#include "models/predict/drift.h"

namespace churnlab {

// A churn model that answers requests, and watches their rows for drift. Safe to share by threads.
class ServedModel {
 public:
  struct Answer {
    std::string json;
    size_t rows;
  };

  // `bytes` are a model file's. Refuses a model that cannot score a row alone.
  ServedModel(std::string bytes, const ServeOptions& options);

  // Throws BadRequest.
  [[nodiscard]] Answer Score(std::string_view body) const;
  // Of the rows so far, and how many those are.
  [[nodiscard]] std::pair<std::vector<ColumnDrift>, size_t> DriftSoFar() const;

  [[nodiscard]] const std::string& sha256() const { return sha256_; }
  [[nodiscard]] const ChurnModel::Parts& parts() const { return parts_; }
  [[nodiscard]] int reasons() const { return campaign_.reasons; }
  // The name under which the scores carry the identifier; empty if the model has none.
  [[nodiscard]] const std::string& id_key() const { return id_key_; }

 private:
  [[nodiscard]] Answer Score(RequestReader::Request& request) const;

  std::string sha256_;
  ChurnModel model_;
  const ChurnModel::Parts& parts_;
  CampaignOptions campaign_;
  RequestReader reader_;
  ReasonWriter reason_writer_;
  std::string id_key_;

  mutable std::mutex mutex_;
  mutable DriftWatch watch_;
  mutable std::vector<RequestReader::Request> spare_requests_;
};

// Its OpenAPI 3.1 description, in openapi.cc.
std::string DescribeService(const ServedModel& model, bool has_token);

// In quotes. Bytes that are not UTF-8 are replaced.
std::string JsonText(const std::string& text);

}  // namespace churnlab
