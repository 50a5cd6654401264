#pragma once

#include "analysis/audit/compared.h"
#include "analysis/audit/evidence.h"

namespace churnlab {

// An attacker describes one of the `drawn` rows by as many random columns as make it unique among
// them. The risk is the share of such descriptions that fit one real row alone, a training row,
// less the share that the `control` rows show to be luck.
Evidence SinglingOutRisk(const Compared& compared, Part drawn, Part control,
                         const Context& context);

}  // namespace churnlab
