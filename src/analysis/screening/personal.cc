#include "analysis/screening/personal.h"

#include <algorithm>
#include <set>

#include "analysis/screening/identifiers.h"
#include "base/text.h"
#include "data/table/column_name.h"
#include "data/table/text_shapes.h"

namespace churnlab {
namespace {

bool HasLongNumber(const std::string& text) {
  const bool decimal = IsDigit(text.back()) && std::ranges::count(text, '.') == 1;
  return std::ranges::count_if(text, IsDigit) >= 7 && !decimal;
}

// Such as "name", "Account Holder" and "nombre_cliente".
bool NamesACustomersName(const ColumnName& name) {
  return name.SaysOnly(Term::kName, {Term::kCustomer}) || name.Is({"contactname"}) ||
         name.IsCustomerThen({"name", "holder", "holdername"});
}

// "mobile_minutes" is a quantity. So is "bytes_mobile", which the name alone does not show.
bool NamesANumber(const ColumnName& name, bool text) {
  return text ? name.Mentions(Term::kPhone) || name.Mentions(Term::kDocument)
              : name.EndsWith(Term::kPhone) || name.EndsWith(Term::kDocument);
}

// Phone and card numbers have about one length, where quantities spread over many.
bool HasOneLength(const Column& column, const DistinctValues& values) {
  const size_t usual = column.Text(values.first_rows[values.size() / 2]).size();
  const size_t longest = column.Text(values.first_rows.back()).size();
  const size_t shortest = column.Text(values.first_rows[values.size() / 100]).size();
  return longest <= usual + 2 && shortest + 1 >= usual;
}

}  // namespace

std::optional<std::string> FindPersonal(const Column& column, const DistinctValues& values) {
  if (column.spec.type == ColumnType::kDate) return std::nullopt;
  const ColumnName name(column.spec.name);
  const bool text = !column.IsNumeric();
  const auto mostly = [&](const auto& passes) { return MostValuesPass(column, values, passes); };
  // "PhoneService" is yes or no, "contact" may be a channel, and "address" the years lived at one.
  const bool few = values.size() <= 10 && 2 * values.size() <= values.present();
  if (text && name.Mentions(Term::kPersonName) &&
      (!few || (values.size() > 2 && !name.Is({"contact", "login"}))))
    return "it is named like a person's name";
  if (few) return std::nullopt;
  if (text && mostly(IsEmail)) return "it holds e-mail addresses";
  if (text && NamesACustomersName(name)) return "it is named like a person's name";

  // A customer may have a row for each month of several years.
  const bool varied = 5 * values.size() >= values.present() ||
                      (values.size() >= 100 && 40 * values.size() >= values.present());
  // A branch's phone number and address repeat as a customer's do, and are named for the branch.
  const auto plainly = [&](Term term) {
    return name.SaysOnly(term, {Term::kCustomer, Term::kKey});
  };
  if (!varied && !plainly(Term::kPhone) && !plainly(Term::kAddress)) return std::nullopt;
  if (text && name.SaysOnly(Term::kName, {Term::kPerson, Term::kCustomer}))
    return "it is named like a person's name";
  if (text && mostly(IsPhoneNumber) && !name.NamesId()) return "it holds phone numbers";
  if (text && mostly(IsStreetAddress)) return "it holds street addresses";
  if (text && mostly(IsIpAddress)) return "it holds IP addresses";
  if (text && varied && name.EndsWith(Term::kAddress)) return "it is named like an address";
  if (text ? name.Mentions(Term::kPassword) : name.Is(Term::kPassword))
    return "it is named like a password";
  if (NamesANumber(name, text) && mostly(HasLongNumber) && (text || HasOneLength(column, values))) {
    return "it is named like a phone, card or document number";
  }
  return std::nullopt;
}

bool ReachesOnePerson(const Column& column, const DistinctValues& values) {
  return values.missing <= values.present() &&
         (MostValuesPass(column, values, IsEmail) || MostValuesPass(column, values, HasLongNumber));
}

bool LabelsEach(const Column& column, const DistinctValues& values, std::span<const int32_t> key) {
  constexpr size_t kFewestLabels = 10;
  if (values.size() < kFewestLabels || 3 * values.size() > 2 * values.present()) return false;
  const bool long_codes = column.spec.type == ColumnType::kNumber && column.spec.decimals == 0 &&
                          MostValuesPass(column, values, HasLongNumber) &&
                          HasOneLength(column, values);
  if (column.IsNumeric() && !long_codes) return false;
  std::set<std::pair<int32_t, int32_t>> pairs;
  std::set<int32_t> keys;
  size_t shared = 0;
  for (size_t row = 0; row < key.size(); ++row) {
    if (key[row] < 0 || values.codes[row] == kMissingCode) continue;
    pairs.emplace(values.codes[row], key[row]);
    keys.insert(key[row]);
    ++shared;
  }
  // A few people share a name, and a few change theirs.
  return 2 * shared >= values.present() &&
         4 * pairs.size() <= 5 * std::min(values.size(), keys.size());
}

}  // namespace churnlab
