#pragma once

#include <vector>

#include "models/synth/blurred_numbers.h"
#include "models/synth/gan/mixture.h"

namespace churnlab {

// CTAB-GAN's form of a number: a slot, which is a mode of a mixture, a point mass or a blank; and
// the number's place within a mode.
class ModeCodec {
 public:
  struct Code {
    int32_t slot = 0;
    // From -1 to 1.
    float place = 0;
  };

  // `blurred` is of the column's values, and `has_blanks` says whether it has blanks too.
  ModeCodec(const BlurredNumbers& blurred, bool has_blanks);
  explicit ModeCodec(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] int slots() const { return static_cast<int>(modes_.size() + masses_.size()); }
  // For a blurred value. `uniform` picks among the modes, by how likely each is to have given the
  // value.
  [[nodiscard]] Code Encode(double value, double uniform) const;
  [[nodiscard]] double Decode(const ColumnSpec& spec, Code code) const;

 private:
  // To the scale on which the modes lie.
  [[nodiscard]] double Stretch(double value) const;

  NumberForm form_;
  // For a long tail, the share of the range at which the scale turns logarithmic; otherwise 0.
  double knee_ = 0;
  std::vector<Mode> modes_;
  // Their slots follow the modes'. A blank is one of them.
  std::vector<double> masses_;
};

}  // namespace churnlab
