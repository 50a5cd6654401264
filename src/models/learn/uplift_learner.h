#pragma once

#include "models/predict/uplift_model.h"

namespace churnlab {

// Kennedy's (2023) DR-learner: regresses `scores`, each an unbiased but very noisy measure of a
// row's uplift, on features from WithRisks. It takes only the steps that the noise cannot explain,
// so it needs no held-out rows. The uplifts average 0. `rarer_share` is that of the smaller arm.
OfferModel LearnUplift(const FeatureMatrix& features, std::span<const double> scores,
                       double rarer_share, const Context& context);

// Multiplies every uplift by `scale`, and then adds `shift`.
void Rescale(OfferModel& model, double scale, double shift);

}  // namespace churnlab
