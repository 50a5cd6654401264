#pragma once

#include "churnlab/results.h"
#include "models/predict/profile.h"

namespace churnlab {

// Counts the batches being scored into the bins of the training profile, and judges each feature's
// shift by its population stability index (PSI). `profile` must outlive it.
class DriftWatch {
 public:
  explicit DriftWatch(const Profile& profile) : profile_(profile), seen_(profile.size()) {}

  void Add(const Table& batch);
  [[nodiscard]] size_t rows() const { return static_cast<size_t>(rows_); }
  // In the profile's order, without the features that grow. Empty before the first row.
  [[nodiscard]] std::vector<ColumnDrift> Measure() const;
  // Warns of each column that has drifted. Refuses a whole table if much of a column that the model
  // relies on could not be used.
  [[nodiscard]] Drift Finish(const TableSource& table, Context& context) const;

 private:
  struct Seen {
    std::vector<double> counts;
    double unread = 0;
    // The names of the profile's common levels.
    std::vector<std::string> levels;
  };

  [[nodiscard]] ColumnDrift Judge(const FeatureProfile& feature, const Seen& seen) const;
  void RequireUsable(const FeatureProfile& feature, const Seen& seen, const ColumnDrift& drift,
                     const std::string& table_name) const;

  const Profile& profile_;
  std::vector<Seen> seen_;
  double rows_ = 0;
};

}  // namespace churnlab
