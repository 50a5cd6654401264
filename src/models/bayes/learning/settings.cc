#include "models/bayes/learning/settings.h"

#include "base/fail.h"
#include "base/registry.h"

namespace churnlab {
namespace {

struct Structure {
  std::string_view name;
  Dag (*find)(const Search&);
  bool needs_target;
};

constexpr std::array kStructures = {
    Structure{"blanket", SearchBlanket, true}, Structure{"hill-climb", SearchHillClimb, false},
    Structure{"pc", SearchPc, false},          Structure{"tan", SearchTan, true},
    Structure{"naive", SearchNaive, true},
};

template <typename T>
T InRange(std::string_view option, T value, T least, T most) {
  if (value >= least && value <= most) return value;
  Fail("{} takes a number from {} to {}, not {}.", Spell(option), least, most, value);
}

}  // namespace

std::vector<std::string> StructureNames() { return NamesOf(kStructures); }

NetworkSettings ResolveSettings(const NetworkOptions& options, bool has_target) {
  if (!options.preset.empty()) RequireChoice("preset", options.preset, {"modeler"});
  const bool modeler = !options.preset.empty();
  const std::string usual = modeler ? "pc" : has_target ? "blanket" : "hill-climb";
  const std::string name = options.structure.empty() ? usual : options.structure;
  const Structure& structure = Choose(kStructures, "structure", name);
  if (structure.needs_target && !has_target)
    Fail("{} needs a target. Name it with [[target]], or use hill-climb or pc.",
         Spell("structure", name));
  RequireChoice("test", options.test, {"g2", "pearson"});
  RequireChoice("network-score", options.network_score, {"bdeu", "bic"});
  if (!(options.alpha > 0 && options.alpha < 1))
    Fail("[[alpha]] takes a number between 0 and 1, such as 0.01, not {}.", options.alpha);

  Binning binning{.equal_width = modeler};
  if (options.bins) binning.bins = InRange<int>("bins", *options.bins, 2, kMostStates);
  if (options.bins || modeler) binning.most_unbinned = binning.bins;
  if (options.bootstrap) InRange("bootstrap", *options.bootstrap, 0, 100'000);
  return {name,
          structure.find,
          {options.test == "g2" ? Statistic::kG2 : Statistic::kPearson, options.alpha,
           static_cast<size_t>(InRange("max-conditions", options.max_conditions, 0, 100)),
           options.network_score == "bdeu" ? Score::kBdeu : Score::kBic,
           InRange("prior", options.prior, 1e-12, 1e9)},
          binning};
}

ArcRules ResolveRules(const NetworkOptions& options, const std::vector<std::string>& names) {
  const auto find = [&](const Arc& arc, std::string_view option) {
    const NodePair pair(RequireName(names, arc.from, "The network", option),
                        RequireName(names, arc.to, "The network", option));
    if (pair.first == pair.second)
      Fail("{} takes two different columns, not {} twice.", Spell(option), Quote(arc.from));
    return pair;
  };
  ArcRules rules{Dag(names.size())};
  for (const Arc& arc : options.forbid) rules.forbidden.insert(find(arc, "forbid"));
  for (const Arc& arc : options.require) {
    const auto [from, to] = find(arc, "require");
    if (!rules.Allow(from, to) || rules.required.WouldCycle(from, to)) {
      Fail("The required arc from {} to {} {}. Leave one of them out.", Quote(arc.from),
           Quote(arc.to),
           rules.Allow(from, to) ? "closes a cycle with other required arcs" : "is also forbidden");
    }
    rules.required.Add(from, to);
  }
  return rules;
}

}  // namespace churnlab
