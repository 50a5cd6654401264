#pragma once

#include "base/store/model_file.h"
#include "data/dataset/histories.h"

namespace churnlab {

// How a customer's rows lie in time. A gap between two rows is a whole number: of shared periods,
// of months from each customer's own first date, or of the least step that the column can write.
class Timeline {
 public:
  Timeline(const Column& times, const Histories& histories, Owners owners);
  Timeline(const ModelReader& in, const ColumnSpec& spec);
  void Save(ModelWriter out) const;

  // Times are as ValuesOf gives them.
  [[nodiscard]] double Gap(double from, double to) const;
  // The time so far after `first`; NaN if that is past the end of the real rows.
  [[nodiscard]] double After(double first, double gap) const;
  // The nearest at which a history can start.
  [[nodiscard]] double Start(double time) const;

 private:
  [[nodiscard]] size_t PlaceOf(double time) const;

  // The shared periods, if there are such. None is rare.
  std::vector<double> periods_;
  bool monthly_ = false;
  double step_ = 1;
  double end_ = 0;
};

}  // namespace churnlab
