#include "screening/identifiers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/text.h"
#include "screening/names.h"

namespace churnlab {
namespace {

using Rank = Identifier::Rank;

constexpr size_t kManyLevels = 20;

// Whether four in five of a spread of the column's distinct values pass the test.
template <typename Test>
bool Mostly(const Column& column, const DistinctValues& values, const Test& passes) {
  const size_t stride = 1 + values.size() / 200;
  size_t tried = 0;
  size_t passed = 0;
  for (size_t i = 0; i < values.size(); i += stride, ++tried)
    passed += passes(column.Text(values.first_rows[i])) ? 1 : 0;
  return tried > 0 && 5 * passed >= 4 * tried;
}

bool IsProse(const std::string& text) {
  // Chinese has no spaces: ten of its characters make a sentence.
  const bool long_and_wide = DisplayWidth(text) >= 20 && text.size() >= DisplayWidth(text) * 4 / 3;
  return std::count(text.begin(), text.end(), ' ') >= 3 || long_and_wide;
}

bool HasLongNumber(const std::string& text) {
  return std::count_if(text.begin(), text.end(), IsDigit) >= 7 &&
         !(IsDigit(text.back()) && std::count(text.begin(), text.end(), '.') == 1);
}

bool IsEmail(const std::string& text) {
  const size_t at = text.find('@');
  return at != std::string::npos && at > 0 && text.find('.', at) != std::string::npos &&
         text.find(' ') == std::string::npos;
}

bool IsPhoneNumber(const std::string& text) {
  const bool dialled = text.starts_with('+') || text.starts_with('(') ||
                       (text.size() == 12 && text[3] == '-' && text[7] == '-');
  return dialled && HasLongNumber(text) &&
         text.find_first_not_of("0123456789+()-. x") == std::string::npos;
}

bool IsStreetAddress(const std::string& text) {
  return HasDigit(text) &&
         ColumnName(text).HasWord(
             {"street", "st", "road", "rd", "avenue", "ave", "lane", "drive", "way", "blvd"}) &&
         std::count(text.begin(), text.end(), ' ') >= 2;
}

double CollisionChance(const DistinctValues& values) {
  double chance = 0;
  for (const size_t count : values.counts)
    chance += std::pow(static_cast<double>(count) / static_cast<double>(values.codes.size()), 2);
  return chance;
}

// Snapshots: each value comes at most once in each period of another column, where chance would
// often bring it twice.
std::optional<size_t> FindPeriod(const std::vector<DistinctValues>& values, size_t index) {
  constexpr double kLeastExpected = 25;
  const DistinctValues& own = values[index];
  const size_t most_rows = *std::max_element(own.counts.begin(), own.counts.end());
  double pairs = 0;
  for (const size_t count : own.counts) pairs += static_cast<double>(count * (count - 1)) / 2;
  for (size_t other = 0; other < values.size(); ++other) {
    const DistinctValues& period = values[other];
    if (period.size() >= own.size() || 2 * period.size() < most_rows || period.missing > 0)
      continue;
    // Both this and `repeats` count pairs of rows.
    const double expected = pairs * CollisionChance(period);
    if (expected < kLeastExpected) continue;
    std::unordered_map<uint64_t, double> seen;
    double repeats = 0;
    for (size_t row = 0; row < own.codes.size() && repeats <= expected / 50; ++row) {
      if (own.codes[row] != kMissingCode)
        repeats += seen[own.codes[row] * period.size() + period.codes[row]]++;
    }
    if (repeats <= expected / 50) return other;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Identifier> FindIdentifier(const Table& table,
                                         const std::vector<DistinctValues>& values, size_t index) {
  const Column& column = table.columns[index];
  const DistinctValues& own = values[index];
  const bool whole_number = column.spec.type == ColumnType::kNumber && column.spec.decimals == 0;
  if ((column.IsNumeric() && !whole_number) || own.size() < 5 || own.missing > own.present())
    return std::nullopt;

  const ColumnName name(column.spec.name);
  const bool unique = 100 * own.size() >= 99 * own.present();
  const std::string spread =
      unique
          ? fmt::format("its values are {}different",
                        own.size() == own.present() ? "all " : "nearly all ")
          : fmt::format("it has {} values in {} rows", Grouped(own.size()), Grouped(own.present()));
  const bool names_customer =
      name.IsCustomerThen(
          {"", "id", "no", "nr", "num", "number", "key", "code", "ref", "号", "编号"}) ||
      (name.HasWord({"customer", "client", "account", "user", "member", "subscriber"}) &&
       name.EndsWithWord({"id"}) && 50 * own.size() >= own.present());
  if ((unique || own.size() >= kManyLevels) &&
      (names_customer || name.Is({"id", "uid", "uuid", "guid"}))) {
    return Identifier{names_customer ? Rank::kNamedCustomer : Rank::kNamedId,
                      "it is named like one and " + spread};
  }
  // A store_id or a plan_id describes a customer, unless few customers share one.
  const bool seldom_shared = own.size() >= 5 * kManyLevels && 5 * own.size() >= own.present();
  const bool names_id = name.HasWord({"id", "uuid", "guid"}) || name.Contains({"编号"});
  if (((unique || seldom_shared) && names_id) ||
      (unique && name.EndsWithWord({"no", "nr", "num", "number", "key", "code", "ref"}))) {
    return Identifier{Rank::kNamedId, "it is named like one and " + spread};
  }
  if (whole_number && unique && own.size() >= kManyLevels) {
    const double range =
        column.numbers[own.first_rows.back()] - column.numbers[own.first_rows.front()];
    // The index of a filtered data frame has gaps.
    const bool names_index = name.Is({"unnamed", "unnamed0", "index", "row"});
    if (names_index || range <= 2.0 * static_cast<double>(own.size()))
      return Identifier{Rank::kCounter, "it counts the rows"};
  }
  if (!whole_number && (unique || column.spec.type == ColumnType::kText) &&
      !Mostly(column, own, IsProse)) {
    return Identifier{Rank::kUnique, spread};
  }
  if (own.size() >= kManyLevels && 3 * own.size() <= 2 * own.present()) {
    if (const std::optional<size_t> period = FindPeriod(values, index)) {
      return Identifier{Rank::kUnique, fmt::format("each of its values comes once in each {}",
                                                   Quote(table.columns[*period].spec.name))};
    }
  }
  return std::nullopt;
}

std::optional<std::string> FindPersonal(const Column& column, const DistinctValues& values) {
  // "PhoneService" is yes or no, and "address" may be the years lived at one.
  if (column.spec.type == ColumnType::kDate ||
      (values.size() <= 10 && 2 * values.size() <= values.present()))
    return std::nullopt;
  const ColumnName name(column.spec.name);
  const bool text = !column.IsNumeric();
  const bool varied = 5 * values.size() >= values.present();
  const auto mostly = [&](const auto& passes) { return Mostly(column, values, passes); };

  if (text && mostly(IsEmail)) return "it holds e-mail addresses";
  if (text && varied && mostly(IsPhoneNumber) && !name.HasWord({"id"}))
    return "it holds phone numbers";
  if (text && varied && mostly(IsStreetAddress)) return "it holds street addresses";
  if (text && (name.Is({"name", "contactname", "contact", "username", "login"}) ||
               name.IsCustomerThen({"name", "名", "名称"}) ||
               name.Contains({"surname", "firstname", "lastname", "fullname", "forename",
                              "givenname", "familyname", "middlename", "姓名"}))) {
    return "it is named like a person's name";
  }
  if (text && varied &&
      (name.HasWord({"address", "addr", "street", "email", "ip"}) ||
       name.Contains({"地址", "住址", "邮箱"}))) {
    return "it is named like an address";
  }
  if (varied && (name.EndsWithWord({"password", "passwd", "pwd", "passcode", "密码"}) ||
                 (text && name.Contains({"password"})))) {
    return "it is named like a password";
  }
  const ColumnName::Choices number_words = {"phone",     "telephone", "mobile",   "cell",
                                            "cellphone", "tel",       "fax",      "msisdn",
                                            "ssn",       "iban",      "passport", "imei"};
  const bool names_number =
      name.EndsWithWord(number_words) || (text && name.HasWord(number_words)) ||
      name.Contains({"phonenum", "phoneno", "mobilenum", "mobileno", "cardnum", "socialsecurity",
                     "nationalid", "电话", "手机号", "身份证"}) ||
      name.Is({"手机"});
  if (names_number && varied && mostly(HasLongNumber))
    return "it is named like a phone, card or document number";
  return std::nullopt;
}

std::optional<std::string> FindFreeText(const Column& column, const DistinctValues& values) {
  const bool varied_prose = !column.IsNumeric() && values.size() > kManyLevels &&
                            3 * values.size() >= values.present() &&
                            Mostly(column, values, IsProse);
  if (column.spec.type != ColumnType::kText && !varied_prose) return std::nullopt;
  return fmt::format("it is free text, with {} values in {} cells", Grouped(values.size()),
                     Grouped(values.present()));
}

}  // namespace churnlab
