#pragma once

#include "base/store/model_file.h"
#include "churnlab/table.h"

namespace churnlab {

void SaveSchema(const Schema& schema, ModelWriter out);
Schema LoadSchema(const ModelReader& in);

}  // namespace churnlab
