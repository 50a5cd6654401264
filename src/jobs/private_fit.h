#pragma once

#include "jobs/table_options.h"

namespace churnlab {

// The options of `synth fit` that ask for differential privacy.
struct PrivacyInput {
  // Refuses the other two without an epsilon.
  [[nodiscard]] bool IsWanted() const;
  [[nodiscard]] Synthesizer Fit(const TableInput& table, Workspace& workspace) const;

  std::optional<double> epsilon;
  std::optional<double> delta;
  std::string schema;
};

const PrivacyInput& AddPrivacy(OptionList options);

}  // namespace churnlab
