#pragma once

#include "base/store/model_file.h"
#include "models/privacy/private_model.h"

namespace churnlab {

// The columns' specs are not saved: they are in the generator's schema.
void SavePrivateModel(const PrivateModel& model, ModelWriter out);
PrivateModel LoadPrivateModel(const ModelReader& in, const std::vector<ColumnSpec>& specs);

}  // namespace churnlab
