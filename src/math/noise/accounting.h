#pragma once

// Between zero-concentrated differential privacy, whose costs ρ add up, and (ε, δ). The bound is
// that of Canonne, Kamath and Steinke (2020), corollary 13.
namespace churnlab {

// The δ at which a total cost of `rho` gives `epsilon`.
double DeltaOf(double rho, double epsilon);

// The most that may be spent, rounded down.
double RhoFor(double epsilon, double delta);

// Discrete Gaussian noise of this variance reaches the result with a chance of at most `chance`.
double NoiseCeiling(double variance, double chance);

}  // namespace churnlab
