#include "screening/personal.h"

#include <algorithm>

#include "base/text.h"
#include "screening/mostly.h"
#include "table/column_name.h"

namespace churnlab {
namespace {

bool HasLongNumber(const std::string& text) {
  const bool decimal = IsDigit(text.back()) && std::count(text.begin(), text.end(), '.') == 1;
  return std::count_if(text.begin(), text.end(), IsDigit) >= 7 && !decimal;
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
  return HasDigit(text) && std::count(text.begin(), text.end(), ' ') >= 2 &&
         ColumnName(text).HasWord(
             {"street", "st", "road", "rd", "avenue", "ave", "lane", "drive", "way", "blvd"});
}

bool NamesAPerson(const ColumnName& name) {
  return name.Is(
             {"name", "contactname", "contact", "username", "login", "fname", "lname", "mname"}) ||
         name.IsCustomerThen({"name", "holder", "holdername", "名", "名称"}) ||
         name.Contains({"surname", "firstname", "lastname", "fullname", "forename", "givenname",
                        "familyname", "middlename", "cardholder", "姓名"});
}

// "mobile_minutes" is a quantity. So is "bytes_mobile", which the name alone does not show.
bool NamesANumber(const ColumnName& name, bool text) {
  const ColumnName::Choices words = {"phone", "telephone", "mobile", "cell", "cellphone", "tel",
                                     "fax",   "msisdn",    "ssn",    "iban", "passport",  "imei"};
  return name.EndsWithWord(words) || (text && name.HasWord(words)) ||
         name.Is({"手机", "creditcard", "card"}) ||
         name.Contains({"phonenum", "phoneno", "mobilenum", "mobileno", "cardnum", "cardno",
                        "socialsecurity", "nationalid", "电话", "手机号", "身份证"});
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
  // "PhoneService" is yes or no, and "address" may be the years lived at one.
  if (column.spec.type == ColumnType::kDate ||
      (values.size() <= 10 && 2 * values.size() <= values.present()))
    return std::nullopt;
  const ColumnName name(column.spec.name);
  const bool text = !column.IsNumeric();
  // A customer may have a row for each month of several years.
  const bool varied = 5 * values.size() >= values.present() ||
                      (values.size() >= 100 && 40 * values.size() >= values.present());
  const auto mostly = [&](const auto& passes) { return Mostly(column, values, passes); };

  if (text && mostly(IsEmail)) return "it holds e-mail addresses";
  if (text && NamesAPerson(name)) return "it is named like a person's name";
  if (!varied) return std::nullopt;
  if (text && mostly(IsPhoneNumber) && !name.HasWord({"id"})) return "it holds phone numbers";
  if (text && mostly(IsStreetAddress)) return "it holds street addresses";
  if (text && (name.EndsWithWord({"address", "addr", "street", "email", "ip"}) ||
               name.Contains({"addressline", "地址", "住址", "邮箱"}))) {
    return "it is named like an address";
  }
  if (name.Is({"password", "passwd", "pwd", "passcode", "密码"}) ||
      (text && name.Contains({"password", "密码"}))) {
    return "it is named like a password";
  }
  if (NamesANumber(name, text) && mostly(HasLongNumber) && (text || HasOneLength(column, values))) {
    return "it is named like a phone, card or document number";
  }
  return std::nullopt;
}

}  // namespace churnlab
