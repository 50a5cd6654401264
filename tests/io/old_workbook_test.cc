#include "support/support.h"

namespace churnlab {
namespace {

using namespace std::string_literals;

class OldWorkbooks : public TableTest {
 protected:
  template <typename... Numbers>
  static std::string Bytes(Numbers... numbers) {
    return (""s + ... + std::string(reinterpret_cast<const char*>(&numbers), sizeof(numbers)));
  }
  template <typename... Numbers>
  static std::string Words(Numbers... numbers) {
    return Bytes(static_cast<uint16_t>(numbers)...);
  }
  static std::string Rec(int type, const std::string& body = "") {
    return Words(type, body.size()) + body;
  }
  static std::string Text(const std::string& latin) { return Words(latin.size()) + '\0' + latin; }
  static std::string Label(int row, int column, const std::string& latin) {
    return Rec(0x204, Words(row, column, 0) + Text(latin));
  }

  // A compound file whose table, directory and stream follow each other.
  static std::string Contain(std::string stream, const std::string& name) {
    constexpr uint32_t kEnd = 0xFFFFFFFE;
    stream.resize(4096);
    std::string file = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"s + std::string(22, '\0') + Words(9, 6) +
                       std::string(10, '\0') + Bytes(1, 1, 0, 4096, kEnd, 0, kEnd, 0, 0);
    file.resize(512, '\xFF');
    file += Bytes(kEnd - 1, kEnd, 3, 4, 5, 6, 7, 8, 9, kEnd);
    file.resize(1024, '\xFF');
    file.resize(1024 + 128);
    for (const char c : name) file += Words(c);
    file.resize(1024 + 128 + 64);
    file += Words(2 * name.size() + 2) + std::string(50, '\0') + Bytes(2, 4096);
    file.resize(1536);
    return file + stream;
  }

  // Styles: 1 a date, 2 a padded code.
  static std::string Book(const std::string& cells, const std::string& globals = "") {
    const std::string head = Rec(0x809, Words(0x600, 5)) + Rec(0x41E, Words(164) + Text("000")) +
                             Rec(0xE0, Words(0, 0)) + Rec(0xE0, Words(0, 14)) +
                             Rec(0xE0, Words(0, 164)) + globals;
    const auto start = static_cast<uint32_t>(head.size() + 17);
    return Contain(head + Rec(0x85, Bytes(start) + Words(0) + "\1\0a"s) + Rec(0x0A) +
                       Rec(0x809, Words(0x600, 16)) + cells + Rec(0x0A),
                   "Workbook");
  }
};

TEST_F(OldWorkbooks, CellsOfEveryKind) {
  // The second string goes on in a continuation, with two bytes to a letter.
  const std::string strings = Rec(0xFC, Bytes(2, 2) + Text("caf\xE9") + Words(3) + "\0x"s) +
                              Rec(0x3C, "\1" + Words(0x5957, 0x9910));
  const std::string cells =
      Label(0, 0, "plan") + Label(0, 1, "code") + Label(0, 2, "fee") + Label(0, 3, "day") +
      Label(0, 4, "ok") + Rec(0xFD, Words(2, 0, 0) + Bytes(1)) +
      Rec(0xFD, Words(1, 0, 0) + Bytes(0)) +
      Rec(0xBD, Words(1, 1, 2) + Bytes(7 << 2 | 2) + Words(0) + Bytes(-1250 * 4 + 3) + Words(2)) +
      Rec(0x203, Words(1, 3, 1) + Bytes(45000.0)) + Rec(0x205, Words(1, 4, 0, 1)) +
      Rec(0x06, Words(2, 1, 0, 0, 0, 0, 0xFFFF)) + Rec(0x207, Text("A1")) +
      Rec(0x06, Words(2, 2, 0) + Bytes(29.85)) + Rec(0x205, Words(2, 3, 0, 0x12A)) +
      Rec(0x06, Words(2, 4, 0, 1, 0, 0, 0xFFFF));
  EXPECT_THAT(Lines(ReadText(Book(cells, strings))),
              ElementsAre("plan|code|fee|day|ok", "café|007|-12.5|2023-03-15|TRUE",
                          "x套餐|A1|29.85||FALSE"));
}

TEST_F(OldWorkbooks, MergedCellsCarryTheirValueAndAChartAddsNone) {
  const std::string chart = Rec(0x809, Words(0x600, 32)) + Label(1, 0, "chart") + Rec(0x0A);
  EXPECT_THAT(Lines(ReadText(Book(Label(0, 0, "id") + Label(0, 1, "plan") + Label(1, 0, "a") +
                                  Label(1, 1, "max") + Label(2, 0, "b") + chart +
                                  Rec(0x208, Words(2, 0, 0, 0, 0, 0, 0x20, 0)) +
                                  Rec(0xE5, Words(1, 1, 2, 1, 1))))),
              ElementsAre("id|plan", "a|max", "b|max"));
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("1 row hidden")));
}

TEST_F(OldWorkbooks, PasswordsAndDamageAreRefused) {
  const auto refusal = [&](const std::string& bytes) { return Refusal([&] { ReadText(bytes); }); };
  EXPECT_THAT(refusal(Book("", Rec(0x2F))), HasSubstr("password"));
  EXPECT_THAT(refusal(Contain("", "EncryptionInfo")), HasSubstr("password"));
  EXPECT_THAT(refusal(Book(Rec(0xFD, Words(0, 0, 0) + Bytes(9)))), HasSubstr("damaged"));
  EXPECT_THAT(refusal(Book(Label(0, 0, "id")).substr(0, 3000)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace churnlab
