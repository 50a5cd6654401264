// Variable elimination, with each cell of each factor as a column. Summing a node out keeps only
// its own state if the row has one, and all states if it is blank (Darwiche, 2003).

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/bayes/inference.h"
#include "models/predict/sql/logits.h"

namespace churnlab {
namespace {

// As EncodeStates, with null for no state.
Sql StateOf(const Variable& variable, SqlCells& cells) {
  const SqlDialect& dialect = cells.query.dialect;
  const ColumnSpec& spec = cells.Spec(variable.name);
  const auto states_of = [&](const Column& column) {
    std::vector<Sql> states;
    for (const State state : EncodeStates(variable, column, AllRows(column.size())))
      states.push_back(state == kNoState ? "CAST(NULL AS INTEGER)" : std::to_string(state));
    return states;
  };
  const Sql blank = states_of({{}, {NAN}}).front();
  if (spec.type == ColumnType::kCategory) {
    const RowList codes = AllRows(spec.levels.size());
    return cells.ByLevel(spec, states_of({.spec = spec, .codes = {codes.begin(), codes.end()}}),
                         blank);
  }
  const Sql value = cells.Number(spec);
  Sql cases = Fill("CASE WHEN {} IS NULL THEN {}", value, blank);
  for (size_t bin = 0; bin < variable.cuts.size(); ++bin)
    cases += Fill(" WHEN {} < {} THEN {}", value, dialect.Number(variable.cuts[bin]), bin);
  if (!variable.cuts.empty()) return Fill("{} ELSE {} END", cases, variable.cuts.size());
  for (const std::vector<std::string>* names : {&variable.states, &variable.pooled}) {
    for (const std::string& name : *names) {
      if (const std::optional<double> known = ParseValue(name, variable.dates))
        cases += Fill(" WHEN {} = {} THEN {}", value, dialect.Number(*known),
                      states_of({spec, {*known}}).front());
    }
  }
  return cases + " END";
}

// A constant times some columns.
struct Product {
  double constant = 1;
  std::vector<Sql> columns{};
};

struct SqlFactor {
  NodeList scope;
  // The scope's last node changes fastest.
  std::vector<Product> cells{};
  // How many nodes' chances are multiplied in it.
  size_t nodes = 1;
};

class SqlElimination {
 public:
  SqlElimination(const Network& network, SqlQuery& query)
      : network_(network), query_(query), by_node_(network.nodes.size()) {
    for (size_t index = 0; index < network.nodes.size(); ++index) {
      const Node& node = network.nodes[index];
      SqlFactor& factor = factors_.emplace_back(SqlFactor{node.parents});
      factor.scope.push_back(index);
      ForEachSetting(factor.scope,
                     [&] { factor.cells.push_back({node.RowGiven(by_node_)[by_node_[index]]}); });
    }
  }

  [[nodiscard]] std::vector<NodeList> Scopes() const {
    std::vector<NodeList> scopes;
    for (const SqlFactor& factor : factors_) scopes.push_back(factor.scope);
    return scopes;
  }

  // `state` is empty for a node that no row gives.
  void SumOut(size_t node, const Sql& state) {
    // A product of more could fall below the smallest double.
    constexpr size_t kMostNodes = 100;
    const auto bucket = std::partition(
        factors_.begin(), factors_.end(),
        [&](const SqlFactor& factor) { return std::ranges::count(factor.scope, node) == 0; });
    SqlFactor sum{{}, {}, 0};
    for (const SqlFactor& factor : std::span(bucket, factors_.end())) {
      for (const size_t member : factor.scope) sum.scope = With(std::move(sum.scope), member);
      sum.nodes += factor.nodes;
    }
    if (sum.nodes > kMostNodes) Refuse();
    std::erase(sum.scope, node);
    ForEachSetting(sum.scope, [&] {
      sum.cells.push_back(SumOver(node, state, {bucket, factors_.end()}));
    });
    factors_.erase(bucket, factors_.end());
    factors_.push_back(std::move(sum));
  }

  // Once only the target is left.
  Sql LogOdds(size_t target) {
    std::vector<Sql> terms;
    for (const SqlFactor& factor : factors_) {
      if (factor.scope != NodeList{target}) continue;
      terms.push_back(Fill("ln({} / ({}))", Written(factor.cells[0]), Written(factor.cells[1])));
    }
    return SumOf(terms);
  }

 private:
  [[noreturn]] static void Refuse() {
    Fail(
        "This network is too dense for SQL. Train it with fewer columns or [[bins]], or use "
        "`score` with [[into]].");
  }

  template <typename Visit>
  void ForEachSetting(const NodeList& scope, const Visit& visit) {
    constexpr size_t kMostCells = 200'000;
    const std::vector<size_t> sizes = network_.Sizes(scope);
    std::vector<State> setting(scope.size());
    do {
      if (++cells_ > kMostCells) Refuse();
      for (size_t i = 0; i < scope.size(); ++i) by_node_[scope[i]] = setting[i];
      visit();
    } while (NextSetting(setting, sizes));
  }

  [[nodiscard]] Sql Written(const Product& product) const {
    Sql text = query_.dialect.Number(product.constant);
    for (const Sql& column : product.columns) text += " * " + column;
    return text;
  }

  Product SumOver(size_t node, const Sql& state, std::span<const SqlFactor> factors) {
    std::vector<Sql> terms;
    double constant = 0;
    bool varies = !state.empty();
    ForEachSetting({node}, [&] {
      Product product;
      for (const SqlFactor& factor : factors) {
        size_t place = 0;
        for (const size_t member : factor.scope)
          place = place * network_.nodes[member].states() + by_node_[member];
        product.constant *= factor.cells[place].constant;
        std::ranges::copy(factor.cells[place].columns, std::back_inserter(product.columns));
      }
      constant += product.constant;
      varies = varies || !product.columns.empty();
      terms.push_back(state.empty() ? Written(product)
                                    : Fill("CASE WHEN {} <> {} THEN 0 ELSE {} END", state,
                                           by_node_[node], Written(product)));
    });
    return varies ? Product{1, {query_.Define("chance", SumOf(terms))}} : Product{constant};
  }

  const Network& network_;
  SqlQuery& query_;
  std::vector<SqlFactor> factors_;
  std::vector<State> by_node_;
  size_t cells_ = 0;
};

}  // namespace

Sql LogitOf(const Network& network, SqlCells& cells) {
  const size_t target = network.target.value_or(0);
  const NodeList blanket = network.Graph().Blanket(target);
  SqlElimination elimination(network, cells.query);
  for (const size_t node : EliminationOrder(network, elimination.Scopes(), target)) {
    elimination.SumOut(
        node, Holds(blanket, node)
                  ? cells.query.Define("state", StateOf(network.nodes[node].variable, cells))
                  : "");
  }
  return elimination.LogOdds(target);
}

}  // namespace churnlab
