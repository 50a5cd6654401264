#include "jobs/private_fit.h"

#include "analysis/screening/target.h"
#include "base/fail.h"
#include "churnlab/jobs.h"
#include "data/table/column_name.h"
#include "data/table/columns.h"
#include "jobs/public_schema.h"
#include "models/privacy/private_model.h"
#include "models/synth/synthesizer.h"

namespace churnlab {
namespace {

// What each column is for, from the names and the options alone.
class PublicRoles {
 public:
  PublicRoles(std::vector<std::string> names, std::string table, const RoleOptions& options)
      : names_(std::move(names)), table_(std::move(table)), roles_(names_.size(), Role::kFeature) {
    if (!options.weight.empty() || !options.as_of.empty())
      Fail("[[weight]] and [[as-of]] cannot be used with [[epsilon]].");
    RowList keys, plain_ids;
    for (size_t i = 0; i < names_.size(); ++i) {
      const ColumnName name(names_[i]);
      if (name.NamesCustomerKey()) keys.push_back(i);
      if (name.Is({"id", "uid", "uuid", "guid", "customer", "client", "account", "user"}))
        plain_ids.push_back(i);
    }
    for (const std::string& kept : options.keep) {
      std::erase(keys, Find(kept, "keep"));
      std::erase(plain_ids, Find(kept, "keep"));
    }
    for (const size_t i : keys) roles_[i] = Role::kId;
    for (const size_t i : plain_ids) roles_[i] = Role::kId;
    FindCustomer(keys.empty() ? plain_ids : keys, options);
    for (const std::string& name : options.personal)
      roles_[Find(name, "personal")] = Role::kPersonal;
    for (const std::string& name : options.drop) roles_[Find(name, "drop")] = Role::kDropped;
    FindTarget(options.target);
  }

  [[nodiscard]] std::optional<size_t> customer() const { return customer_; }
  [[nodiscard]] std::string customer_name() const { return customer_ ? names_[*customer_] : ""; }

  [[nodiscard]] std::vector<ColumnPlan> Plans(const PrivacyOptions& options) const {
    std::vector<PublicColumn> known(names_.size());
    for (const auto& [name, column] : options.columns) known[Find(name, "schema")] = column;
    std::vector<ColumnPlan> plans;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (IsLearnt(i)) plans.push_back({i, names_[i], roles_[i] == Role::kTarget, known[i]});
    }
    if (plans.empty()) Fail("{} has no column left to generate. [[keep]] restores one.", table_);
    if (plans.size() > kMostFieldVariables) {
      Fail("[[epsilon]] takes at most {} columns, and {} has {}. [[drop]] some.",
           kMostFieldVariables, table_, Grouped(plans.size()));
    }
    return plans;
  }

  // A column that is not learnt after all is left blank, as free text is.
  [[nodiscard]] Schema Written() const {
    Schema schema;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (roles_[i] == Role::kDropped) continue;
      schema.columns.push_back(
          {names_[i], ColumnType::kText, IsLearnt(i) ? Role::kFreeText : roles_[i]});
    }
    return schema;
  }

 private:
  [[nodiscard]] size_t Find(const std::string& name, std::string_view option) const {
    return RequireName(names_, name, table_, option);
  }
  [[nodiscard]] bool IsLearnt(size_t i) const {
    return roles_[i] == Role::kFeature || roles_[i] == Role::kTarget;
  }

  void FindCustomer(const RowList& named, const RoleOptions& options) {
    if (!options.id.empty()) roles_[customer_.emplace(Find(options.id, "id"))] = Role::kId;
    if (!options.group.empty()) roles_[customer_.emplace(Find(options.group, "group"))] = Role::kId;
    if (customer_ || named.empty()) return;
    if (named.size() > 1) {
      Fail("Columns {} could each name the customer whom [[epsilon]] protects. Choose with [[id]].",
           QuoteList(Take(names_, named)));
    }
    customer_ = named[0];
  }

  void FindTarget(const std::string& named) {
    RowList targets = AllRows(names_.size());
    std::erase_if(targets, [&](size_t i) { return !IsLearnt(i) || !NamesChurn(names_[i]); });
    if (!named.empty()) targets = {Find(named, "target")};
    if (targets.size() != 1) return;
    if (!IsLearnt(targets[0]))
      Fail("The target {} is set aside, or names the customer.", Quote(names_[targets[0]]));
    roles_[targets[0]] = Role::kTarget;
  }

  std::vector<std::string> names_;
  std::string table_;
  std::vector<Role> roles_;
  std::optional<size_t> customer_;
};

// A reader's warning may quote a row, and warnings are part of the result. Notes are not.
class WarningsAsNotes final : public Observer {
 public:
  explicit WarningsAsNotes(Context& job) : job_(job) {}

  void OnProgress(std::string_view activity, double fraction) override {
    job_.ReportProgress(activity, fraction);
  }
  void OnNote(std::string_view text) override { job_.Note(fmt::format("Not private: {}", text)); }
  void OnWarning(std::string_view text) override { OnNote(text); }
  [[nodiscard]] bool Cancelled() const override { return job_.Cancelled(); }

 private:
  Context& job_;
};

}  // namespace

Synthesizer FitPrivateSynthesizer(Table table, const RoleOptions& roles, PrivacyOptions options,
                                  Context& context) {
  CheckPrivacyOptions(options);
  const PublicRoles named(ColumnNames(table), table.name, roles);
  const std::vector<ColumnPlan> plans = named.Plans(options);
  if (!named.customer()) {
    if (options.rows_per_customer > 1U) Fail("The schema's rows_per_customer needs [[id]].");
    context.Warn(
        Message("No column is named as the customer's identifier, so the guarantee is for each "
                "row. If a customer can have several rows, pass [[id]]."));
  }
  Ledger ledger(std::move(table), named.customer(), BudgetFor(plans, options),
                options.noise ? options.noise : SystemBits());
  return WrapPrivateModel(named.Written(),
                          FitPrivateModel(ledger, plans, named.customer_name(), options, context));
}

bool PrivacyInput::IsWanted() const {
  if (!epsilon && (delta || !schema.empty())) Fail("[[delta]] and [[schema]] need [[epsilon]].");
  return epsilon.has_value();
}

Synthesizer PrivacyInput::Fit(const TableInput& table, Workspace& workspace) const {
  PrivacyOptions options{.epsilon = epsilon.value(),
                         .decimal = table.read.decimal,
                         .date_order = table.read.date_order};
  options.delta = delta.value_or(options.delta);
  if (!schema.empty()) ReadPublicSchema(schema, options);
  for (const auto& [name, type] : table.read.type) {
    if (options.columns[name].type.value_or(type) != type)
      Fail("[[type]] and the schema disagree about column {}.", Quote(name));
    options.columns[name].type = type;
  }
  CheckPrivacyOptions(options);
  ReadOptions read = table.Options();
  read.type.clear();
  read.as_written = true;
  Context& context = workspace.context();
  WarningsAsNotes notes(context);
  Context reading(context.seed(), context.threads(), &notes);
  return FitPrivateSynthesizer(
      ReadTable(workspace.ReaderOf(table.location), table.location, read, reading), table.roles,
      options, context);
}

const PrivacyInput& AddPrivacy(OptionList options) {
  auto& input = options.New<PrivacyInput>();
  OptionList list = options.Under("Differential privacy");
  list.Number("epsilon", "E", "Fit a generator with this guarantee; 1 is strong, and 10 is weak",
              input.epsilon);
  list.Number("delta", "D", "The chance that the guarantee fails", input.delta).Default("1e-9");
  list.Text("schema", "FILE", "A JSON file of the levels and ranges that are public", input.schema);
  return input;
}

}  // namespace churnlab
