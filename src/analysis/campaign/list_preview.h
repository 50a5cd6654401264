#pragma once

#include <functional>
#include <map>

#include "analysis/campaign/call_list.h"
#include "churnlab/table.h"

namespace churnlab {

// Watches a ranked call list being made, and keeps what a page shows of it.
class ListPreview {
 public:
  struct Customer {
    size_t rank;
    std::string id;
    double risk;
    // NaN if there is none.
    double gain, uplift;
    bool is_control;
    std::string offer;
    std::vector<std::string> reasons;
    // The column of the first one.
    std::string reason_column;
    // A bit for each segment that they are in.
    uint8_t segments;
  };

  // By row of a batch, those bits.
  using Segmenter = std::function<std::vector<uint8_t>(const Table&)>;

  explicit ListPreview(Segmenter segmenter) : segmenter_(std::move(segmenter)) {}

  // Campaign calls the first for each batch, and then the second for each row in turn. `values` is
  // empty if customers have none.
  void See(const Table& batch, const std::vector<double>& values);
  void Settle(const Table& draft, size_t row, const Prospect& prospect, size_t reasons,
              bool by_uplift, const std::string& reason_column);
  void Finish(double control_share, std::optional<size_t> longest);

  // The terms that the list was made on.
  double control = 0;
  std::optional<size_t> top;
  // The top of the list, best first.
  std::vector<Customer> customers;
  // For each customer who could be listed, highest first: their value, or 1, times their risk or
  // their uplift. The list is the start of this order, whatever the cost and the save rate.
  std::vector<double> stakes;
  // Risk times value, over all who have not left.
  double value_at_risk = 0;
  // By column, how many on the list have it as their first reason.
  std::map<std::string, size_t> first_reasons;

 private:
  Segmenter segmenter_;
  // By row.
  std::vector<double> values_;
  std::vector<uint8_t> segments_;
  size_t settled_ = 0;
};

}  // namespace churnlab
