#pragma once

#include "base/store/model_file.h"
#include "churnlab/table.h"

namespace churnlab {

// A schema as part of a model file. Loading refuses one that is damaged.
void SaveSchema(const Schema& schema, ModelWriter out);
Schema LoadSchema(const ModelReader& in);

}  // namespace churnlab
