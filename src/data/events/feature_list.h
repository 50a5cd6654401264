#pragma once

#include "data/events/history.h"

namespace churnlab {

// Settles what only a whole log shows: its commonest kinds, whether it has refunds, and whether it
// shows activity. Gives each log a noun of its own.
void CompleteLayouts(std::vector<Source>& sources);

// The features to make from these logs: first the two baselines, and at most kMostEventFeatures.
std::vector<EventFeature> ListEventFeatures(const History& history, const LogRecipe& recipe);
inline constexpr size_t kMostEventFeatures = 80;

// What the events that show activity are called: "order", or for several logs "activity".
std::string ActivityNoun(const std::vector<SourceLayout>& sources);

}  // namespace churnlab
