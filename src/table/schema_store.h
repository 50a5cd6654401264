#pragma once

#include "churnlab/table.h"
#include "store/model_file.h"

namespace churnlab {

void SaveSchema(const Schema& schema, ModelWriter out);
Schema LoadSchema(const ModelReader& in);

}  // namespace churnlab
