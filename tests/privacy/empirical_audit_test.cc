// Fits two tables that differ by one customer many times, and bounds epsilon from below by how well
// the results tell them apart (Jagielski, Ullman and Oprea, 2020).

#include <fmt/ranges.h>

#include <boost/math/special_functions/beta.hpp>
#include <cstdlib>

#include "churnlab/error.h"
#include "privacy/seeded_bits.h"
#include "synth/drawing.h"

namespace churnlab {
namespace {

constexpr double kAuditedEpsilon = 1;

// By run, what can be seen of its result.
using Sightings = std::vector<std::array<double, 6>>;
// Changes a fit as a bug would.
using PlantedBug = std::function<void(const Table&, RoleOptions&, PrivacyOptions&)>;

// That an event is seen in `hits` of the runs on one table and `others` on the other, with
// Clopper-Pearson limits at 99.5% each.
double EpsilonFrom(double hits, double others, double runs) {
  constexpr double kRisk = 0.005;
  if (hits == 0 || others == runs) return -HUGE_VAL;
  return std::log(boost::math::ibeta_inv(hits, runs - hits + 1, kRisk) /
                  boost::math::ibeta_inv(others + 1, runs - others, 1 - kRisk));
}

// The even runs choose the event, and the odd ones measure it.
double LowerBoundOfEpsilon(const Sightings& without, const Sightings& with) {
  const size_t half = with.size() / 2;
  const size_t stride = 1 + half / 25;
  double best = -HUGE_VAL;
  double bound = 0;
  for (size_t sign = 0; sign < with[0].size(); ++sign) {
    for (size_t run = 0; run < half; run += stride) {
      for (int side = 0; side < 4; ++side) {
        const Sightings& likelier = side % 2 == 0 ? with : without;
        const double mark = likelier[2 * run][sign];
        const auto hits = [&](const Sightings& seen, size_t first) {
          double count = 0;
          for (size_t i = first; i < 2 * half; i += 2)
            count += (side < 2 ? seen[i][sign] >= mark : seen[i][sign] <= mark) ? 1 : 0;
          return count;
        };
        const auto epsilon = [&](size_t first) {
          return EpsilonFrom(hits(likelier, first), hits(side % 2 == 0 ? without : with, first),
                             static_cast<double>(half));
        };
        if (const double chosen = epsilon(0); chosen > best) {
          best = chosen;
          bound = epsilon(1);
        }
      }
    }
  }
  return std::max(0.0, bound);
}

class PrivacySimulations : public DrawingTest {
 protected:
  Sightings Watch(const std::string& extra, const PlantedBug& bug) {
    const char* asked = std::getenv("CHURNLAB_AUDIT_RUNS");
    const Table table = ReadText(csv_ + extra, {.as_written = true});
    Sightings seen(asked != nullptr ? std::stoul(asked) : 80);
    for (auto& signs : seen) {
      RoleOptions roles;
      PrivacyOptions options{.epsilon = kAuditedEpsilon, .noise = SeededBits(++fits_)};
      if (bug) bug(table, roles, options);
      Context context(0, 1);
      std::optional<Synthesizer> made;
      try {
        made = FitPrivateSynthesizer(table, roles, options, context);
      } catch (const InputError&) {
        // A refusal can be seen too, as all zeros.
        ++refusals_;
        continue;
      }
      const Synthesizer& fitted = *made;
      TableCollector rows;
      fitted.Sample({.rows = 1000}, rows, context);
      const Column& plan = rows.table.Get("plan");
      const std::vector<double> fees = SortedNumbers(rows.table.Get("fee"), AllRows(1000));
      const PrivacyGuarantee guarantee = fitted.summary().privacy.value();
      signs = {static_cast<double>(guarantee.noisy_rows),
               static_cast<double>(guarantee.rows_per_customer),
               static_cast<double>(plan.spec.levels.size()),
               static_cast<double>(context.warnings().size()),
               fees.empty() ? 0 : fees.back(),
               ShareWhere(rows.table, [&](size_t row) { return plan.Text(row) == "max"; })};
    }
    return seen;
  }

  double Audit(const std::string& customer, const PlantedBug& bug = nullptr) {
    const Sightings without = Watch("", bug);
    const double bound = LowerBoundOfEpsilon(without, Watch(customer, bug));
    fmt::print("Epsilon is at least {:.2f}.\n", bound);
    EXPECT_LT(100 * refusals_, fits_);
    return bound;
  }

  const std::string csv_ = MakeCsv("customer_id,plan,fee", 1000, [](size_t row, Dice& dice) {
    return fmt::format("K{},{},{}", row, row % 2 == 0 ? "basic" : "max", 32 + dice.Below(32));
  });
  const std::string lone_level_ = "new,own,40\n";
  const std::string huge_value_ = "new,max,1000000000\n";
  const std::string many_rows_ = fmt::format("{}\n", fmt::join(Texts(500, "new,max,63"), "\n"));
  uint64_t fits_ = 0;
  uint64_t refusals_ = 0;
};

TEST_F(PrivacySimulations, NoNeighbourShowsMoreThanEpsilon) {
  for (const std::string& customer : {lone_level_, huge_value_, many_rows_})
    EXPECT_LE(Audit(customer), kAuditedEpsilon) << customer;
}

TEST_F(PrivacySimulations, LevelsTakenFromTheRowsAreCaught) {
  EXPECT_GT(Audit(lone_level_,
                  [](const Table& table, RoleOptions& /*roles*/, PrivacyOptions& options) {
                    options.columns["plan"].levels = table.Get("plan").spec.levels;
                  }),
            kAuditedEpsilon);
}

TEST_F(PrivacySimulations, BinEdgesTakenFromTheRowsAreCaught) {
  EXPECT_GT(Audit(huge_value_,
                  [](const Table& table, RoleOptions& /*roles*/, PrivacyOptions& options) {
                    double most = 0;
                    for (const std::string& fee : table.Get("fee").spec.levels)
                      most = std::max(most, std::stod(fee));
                    options.columns["fee"].edges = {0, most / 2, most};
                  }),
            kAuditedEpsilon);
}

TEST_F(PrivacySimulations, RowsThatAreNotBoundedAreCaught) {
  EXPECT_GT(Audit(many_rows_,
                  [](const Table& /*table*/, RoleOptions& roles, PrivacyOptions& /*options*/) {
                    roles.keep = roles.drop = {"customer_id"};
                  }),
            kAuditedEpsilon);
}

}  // namespace
}  // namespace churnlab
