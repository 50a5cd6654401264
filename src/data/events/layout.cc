#include "data/events/layout.h"

#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/events/event_times.h"
#include "data/io/typing/date_parser.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

using Shape = SourceLayout::Shape;

struct Field {
  [[nodiscard]] const std::string& name() const { return column->spec.name; }
  [[nodiscard]] bool IsNumber() const { return column->spec.type == ColumnType::kNumber; }
  [[nodiscard]] bool IsKey() const {
    return words.NamesId() || words.EndsWith(Term::kKey) || words.HasWord({"code", "zip", "sku"});
  }

  const Column* column;
  ColumnName words;
  DistinctValues values;
};
using Fields = std::vector<const Field*>;

template <typename Test>
Fields Where(Fields fields, const Test& passes) {
  std::erase_if(fields, [&](const Field* field) { return !passes(*field); });
  return fields;
}

const Field* First(const Fields& fields) { return fields.empty() ? nullptr : fields.front(); }

// The field whose name has the earliest of the term's words: customer_id before contract_id.
const Field* Foremost(const Fields& fields, Term term) {
  for (const Wording& wording : WordingsOf(term)) {
    for (const Field* field : fields) {
      if (field->words.Contains({wording.text})) return field;
    }
  }
  return First(fields);
}

// A small number is a date only under a name that says so.
bool HoldsTimes(const Field& field) {
  constexpr size_t kTried = 200;
  if (field.column->spec.type == ColumnType::kDate) return true;
  if (field.words.NamesId() || field.words.NamesCustomerKey()) return false;
  const bool named = field.words.Mentions(Term::kPeriod) || field.words.HasWord({"date", "day"});
  size_t times = 0;
  size_t tried = 0;
  for (size_t row = 0; row < field.column->size(); row += 1 + field.column->size() / kTried) {
    const std::string text = field.column->Text(row);
    const double number = ParseValue(text, /*date=*/false).value_or(0);
    tried += text.empty() ? 0 : 1;
    times += ScanDate(text) || (TimeOfNumber(number) && (named || number > 1e7)) ? 1 : 0;
  }
  return tried > 0 && 10 * times >= 9 * tried;
}

// Each row of a customer, with the one before it.
class RowPairs {
 public:
  explicit RowPairs(const DistinctValues& ids) {
    RowList last(ids.size(), SIZE_MAX);
    for (size_t row = 0; row < ids.codes.size(); ++row) {
      if (ids.codes[row] == kMissingCode) continue;
      const size_t before = std::exchange(last[ids.codes[row]], row);
      if (before != SIZE_MAX) pairs_.emplace_back(before, row);
    }
  }

  [[nodiscard]] size_t Changes(const Field& field) const {
    return std::ranges::count_if(pairs_, [&](const auto& pair) {
      return field.values.codes[pair.first] != field.values.codes[pair.second];
    });
  }

 private:
  std::vector<std::pair<size_t, size_t>> pairs_;
};

// With no name to go by: the column with the most values that come back at other times.
const Field* FindCustomerByValues(const Fields& fields, const Field& time) {
  constexpr size_t kFewestValues = 10;
  Fields found = Where(fields, [&](const Field& field) {
    const size_t returns = RowPairs(field.values).Changes(time);
    return !(field.IsNumber() && field.column->spec.decimals > 0) &&
           field.values.size() >= kFewestValues && 10 * returns >= field.values.size();
  });
  std::ranges::stable_sort(found, std::greater(), [](const Field* f) { return f->values.size(); });
  if (found.empty() || found.front() == fields.front()) return First(found);
  const RowPairs pairs(found.front()->values);
  const Fields rivals = Where(found, [&](const Field& field) {
    return 2 * field.values.size() > found.front()->values.size() && pairs.Changes(field) > 0;
  });
  return rivals.empty() ? found.front() : nullptr;
}

// A bare "id" is the customer's in a table of customers, and the row's own in one of events.
const Field* FindCustomer(const Fields& fields, const Fields& times, bool of_events,
                          const LayoutHints& hints) {
  const auto is_bare = [](const Field& f) { return f.words.Is({"id"}); };
  const auto as_earlier = [&](const Field& f) {
    return !is_bare(f) && Fold(f.name()) == Fold(hints.earlier_id);
  };
  Fields named = Where(fields, [](const Field& f) { return f.words.NamesCustomerKey(); });
  if (const Field* same = First(Where(named, as_earlier))) return same;
  if (named.empty())
    named = Where(fields, [](const Field& f) { return f.words.IsCustomerThen({"", "code"}); });
  if (named.empty()) named = Where(fields, as_earlier);
  if (named.empty() && !of_events) named = Where(fields, is_bare);
  if (named.empty())
    named = Where(fields, [](const Field& f) {
      return f.words.Is({"uid", "email", "customername"});
    });
  if (!named.empty()) return Foremost(named, Term::kCustomer);
  return times.empty() ? nullptr : FindCustomerByValues(fields, *times.front());
}

// Of the times that change from one of a customer's rows to the next, the fullest and earliest: an
// order is placed before it is shipped.
const Field* FindEventTime(const Fields& times, const RowPairs& pairs, size_t customers) {
  const auto is_earlier = [](const Field* a, const Field* b) {
    const bool dates = a->column->spec.type == ColumnType::kDate;
    if (dates != (b->column->spec.type == ColumnType::kDate)) return dates;
    const size_t rows = a->column->size();
    if (20 * a->values.missing / rows != 20 * b->values.missing / rows)
      return a->values.missing < b->values.missing;
    int lead = 0;
    for (size_t row = 0; dates && row < rows; ++row) {
      const double ahead = b->column->numbers[row] - a->column->numbers[row];
      lead += ahead > 0 ? 1 : ahead < 0 ? -1 : 0;
    }
    return lead > 0;
  };
  const Fields changing =
      Where(times, [&](const Field& time) { return 100 * pairs.Changes(time) > customers; });
  return changing.empty() ? nullptr : *std::ranges::min_element(changing, is_earlier);
}

// Periods a week or more apart, in which a customer has one row.
bool IsPanel(const Field& id, const Field& time) {
  std::optional<double> before;
  for (const size_t row : time.values.first_rows) {
    const std::optional<double> start = StartOfPeriod(*time.column, row);
    if (start && before && *start - *before < 7 * kSecondsPerDay) return false;
    if (!(before = start)) return false;
  }
  std::vector<std::pair<int32_t, int32_t>> cells;
  for (size_t row = 0; row < id.values.codes.size(); ++row)
    cells.emplace_back(id.values.codes[row], time.values.codes[row]);
  std::ranges::sort(cells);
  return 10 * (cells.end() - std::unique(cells.begin(), cells.end())) <= std::ssize(cells);
}

// A column that is the same in all of a customer's rows was joined from today's customer table, and
// one about the outcome or the future was filled in later. Neither may be used.
void FindEventColumns(Fields fields, const Field* amount, const RowPairs& pairs, size_t changes,
                      SourceLayout& layout) {
  constexpr size_t kMostMeasures = 2;
  constexpr size_t kFewKinds = 8;
  const auto varies = [&](const Field& f) { return 100 * pairs.Changes(f) > changes; };
  const auto take = [&](const Field* field) {
    std::erase(fields, field);
    return field == nullptr ? "" : field->name();
  };
  if (layout.shape == Shape::kLog) {
    layout.order = take(First(Where(fields, [](const Field& f) {
      return f.words.SaysOnly(Term::kOrder, {Term::kKey}) && (f.IsKey() || f.values.size() > 50);
    })));
  }
  fields = Where(fields, [](const Field& f) {
    const auto terms = {Term::kChurn, Term::kLeaving, Term::kStatus, Term::kFuture, Term::kPeriod};
    return !f.IsKey() && std::ranges::none_of(terms, [&](Term t) { return f.words.Mentions(t); });
  });
  const Fields numbers = Where(
      fields, [](const Field& f) { return f.IsNumber() && !f.words.Mentions(Term::kSideAmount); });
  // A subscriber's fee may never change.
  const Fields fees = Where(numbers, [](const Field& f) {
    return f.words.HasWord({"amount", "fee", "charge", "price", "payment"}) &&
           !f.words.Mentions(Term::kTotal);
  });
  for (const Fields& some : {Where(numbers, varies), fees}) {
    for (const Term term : {Term::kAmount, Term::kPrice}) {
      if (amount == nullptr)
        amount =
            Foremost(Where(some, [&](const Field& f) { return f.words.Mentions(term); }), term);
    }
  }
  const Fields with_cents = Where(numbers, [&](const Field& f) {
    return f.column->spec.decimals == 2 && f.words.Is({"column"}) && varies(f);
  });
  if (amount == nullptr && with_cents.size() == 1) amount = with_cents.front();
  layout.amount = take(amount);
  const Field* quantity = First(Where(
      fields, [](const Field& f) { return f.IsNumber() && f.words.Mentions(Term::kQuantity); }));
  if (amount != nullptr && quantity != nullptr && amount->words.Mentions(Term::kPrice) &&
      !amount->words.Mentions(Term::kTotal))
    layout.quantity = quantity->name();
  if (layout.shape != Shape::kLog) return;

  for (const Field* field : fields) {
    const bool counts_rows = field->column->spec.decimals == 0 &&
                             10 * field->values.size() > 9 * field->values.present();
    if (field->IsNumber() && varies(*field) && !counts_rows &&
        layout.measures.size() < kMostMeasures)
      layout.measures.push_back(field->name());
  }
  const Fields levels = Where(fields, [&](const Field& f) {
    return f.column->spec.type == ColumnType::kCategory && (varies(f) || f.values.size() == 1);
  });
  const Fields named = Where(levels, [](const Field& f) { return f.words.Mentions(Term::kKind); });
  const Fields few = Where(levels, [&](const Field& f) {
    return varies(f) && f.values.size() <= kFewKinds && !f.words.Mentions(Term::kName);
  });
  layout.kind = take(named.empty() ? First(few) : Foremost(named, Term::kKind));
}

}  // namespace

std::string NounIn(const std::string& source_name) {
  const size_t sheet = source_name.rfind(" (sheet ");
  const ColumnName words(sheet != std::string::npos
                             ? source_name.substr(sheet)
                             : std::filesystem::path(source_name).filename().string());
  for (const char* noun :
       {"ticket", "login",    "visit",   "session",  "call",        "complaint", "click",
        "email",  "message",  "payment", "invoice",  "booking",     "ride",      "trip",
        "flight", "donation", "order",   "purchase", "transaction", "sale",      "event"}) {
    if (words.HasWord({noun, noun + std::string("s")})) return noun;
  }
  return "";
}

std::optional<SourceLayout> GuessLayout(const Table& table, bool whole, const LayoutHints& hints) {
  constexpr size_t kEnoughChanges = 200;
  std::vector<Field> all;
  for (const Column& column : table.columns)
    all.push_back({&column, ColumnName(column.spec.name), FindDistinct(column)});
  const auto named = [&](const std::string& name) {
    const std::optional<size_t> i = name.empty() ? std::nullopt : table.Find(name);
    return i ? &all[*i] : nullptr;
  };
  Fields others;
  Fields times;
  const std::string noun = NounIn(hints.part.empty() ? table.name : hints.part);
  const Field* id = named(hints.id);
  if (id != nullptr && id->words.Is({"id"}) && id->values.size() == table.rows() &&
      std::ranges::any_of(all, [](const Field& f) {
        return f.words.NamesCustomerKey() && f.values.size() < f.values.present();
      }))
    id = nullptr;
  for (const Field& field : all) {
    if (&field != id) (HoldsTimes(field) ? times : others).push_back(&field);
  }
  if (named(hints.time) != nullptr) times = {named(hints.time)};
  const bool alone = !hints.leads && hints.earlier_id.empty();
  if (id == nullptr)
    id = FindCustomer(others, times, !times.empty() && (alone || !noun.empty()), hints);
  if (id == nullptr && !whole) return std::nullopt;
  if (id == nullptr) {
    Fail("{} has no column that plainly names the customer. Pass [[id]] one of {}.", table.name,
         QuoteList(ColumnNames(table), 60));
  }

  SourceLayout layout{Shape::kTable, "", id->name()};
  const RowPairs pairs(id->values);
  const Field* time = FindEventTime(times, pairs, id->values.size());
  const size_t changes = time == nullptr ? 0 : pairs.Changes(*time);
  if (!whole && changes < kEnoughChanges) return std::nullopt;
  const bool is_panel = time != nullptr && IsPanel(*id, *time);
  if (time == nullptr && hints.is_log) time = First(times);
  if (time == nullptr) return layout;
  // A customer who left and came back has a second row.
  const bool of_spells = time->words.Mentions(Term::kStart) ? !alone : hints.leads && !is_panel;
  if (of_spells && noun.empty() && hints.has_exits(table)) return layout;
  layout.shape = is_panel ? Shape::kPanel : Shape::kLog;
  layout.noun = noun;
  layout.time = time->name();
  std::erase(others, id);
  std::erase(others, time);
  for (const std::string& name : hints.unwanted) std::erase(others, named(name));
  FindEventColumns(others, named(hints.amount), pairs, changes, layout);
  return layout;
}

}  // namespace churnlab
