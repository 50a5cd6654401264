#include "table/vocabulary.h"

#include <map>
#include <sstream>
#include <vector>

#include "base/text.h"

namespace churnlab {
namespace {

struct Entry {
  Term term;
  // A word; a start*; a *part*; or the =whole. Turkish has both its forms of i.
  std::string_view wordings;
};

// clang-format off
constexpr Entry kVocabulary[] = {
    {Term::kCustomer,
     "customer cust client account acct user member subscriber subscription contract household "
     "employee emp policy patient "
     "cliente usuario socio abonado cuenta empleado poliza assinante conta funcionario "
     "utilisateur abonne adherent compte employe "
     "kunde kunden mitglied mitglieds nutzer benutzer konto vertrag vertrags mitarbeiter "
     "utente abbonato dipendente klant klanten lid gebruiker abonnee "
     "musteri abone uye kullanici kullanıcı hesap "
     "客户 用户 会员 账户 账号 员工 顧客 会員 ユーザー 契約 社員"},
    {Term::kKey,
     "id uuid no nr num number key ref numero nummer numara numarasi numarası codigo codice "
     "号 编号 番号"},
    {Term::kPersonName,
     "*surname* *firstname* *lastname* *fullname* *forename* *givenname* *familyname* *middlename* "
     "*maidenname* *nickname* *cardholder* =contact =username =login =fname =lname =mname "
     "apellido* *nombrecompleto* sobrenome* *nomecompleto* *primeironome* "
     "prenom* *nomdefamille* *nomcomplet* *nachname* *vorname* *familienname* *geburtsname* "
     "cognome *achternaam* *voornaam* *familienaam* *soyad* *soyisim* "
     "*姓名* =姓 =姓氏 *氏名* *名前* *名字* *苗字* *フリガナ*"},
    {Term::kName, "name holder nombre nome nom naam isim adi adı *名称* =名"},
    {Term::kPerson,
     "contact payer payee owner holder spouse partner parent guardian recipient billing person "
     "titular pagador contacto contato titulaire payeur inhaber zahler kontakt intestatario "
     "houder betaler *联系人* *名義*"},
    {Term::kPhone,
     "phone telephone mobile cell cellphone landline tel fax msisdn whatsapp *phonenum* *phoneno* "
     "*mobilenum* *mobileno* telefon* movil celular telemovel portable handy* *rufnummer* mobil "
     "festnetz cellulare telefoon* mobiel gsm cep =手机 *电话* *手机号* *電話* *携帯*"},
    {Term::kDocument,
     "ssn iban passport imei =card =creditcard *cardnum* *cardno* *socialsecurity* *nationalid* "
     "*bankaccount* *taxid* dni nif nie curp pasaporte cpf cnpj passaporte passeport nir "
     "*kontonummer* *steuerid* *ausweis* *codicefiscale* bsn *rekeningnummer* tckn *kimlik* "
     "*身份证* *护照* *银行卡* *マイナンバー* *口座*"},
    {Term::kAddress,
     "address addr street email ip *addressline* direccion domicilio calle correo endereco morada "
     "rua adresse rue courriel anschrift strasse indirizzo adres adresi straat eposta "
     "*地址* *住址* *邮箱* *住所* *メール*"},
    {Term::kPassword,
     "*password* =passwd =pwd =passcode contrasena senha *motdepasse* *passwort* *kennwort* "
     "*wachtwoord* sifre parola *密码* *パスワード*"},
    {Term::kStreet,
     "street st road rd avenue ave lane ln drive dr way blvd boulevard close court ct place pl "
     "crescent terrace square calle avenida paseo plaza rua travessa rue chemin impasse allee "
     "*strasse* str *gasse* platz weg via viale piazza corso *straat* *laan* *gracht* "
     "sokak caddesi cad mah *街* *路* *丁目* *番地*"},
};
// clang-format on

Wording ParseWording(std::string_view text) {
  using Match = Wording::Match;
  const Match match = text.starts_with('=')   ? Match::kWhole
                      : text.starts_with('*') ? Match::kPart
                      : text.ends_with('*')   ? Match::kStart
                                              : Match::kWord;
  const size_t first = text.find_first_not_of("=*");
  return {match, Fold(WithoutAccents(text.substr(first, text.find_last_not_of('*') + 1 - first)))};
}

}  // namespace

std::span<const Wording> WordingsOf(Term term) {
  static const std::map<Term, std::vector<Wording>> kParsed = [] {
    std::map<Term, std::vector<Wording>> parsed;
    for (const Entry& entry : kVocabulary) {
      std::istringstream words{std::string(entry.wordings)};
      for (std::string word; words >> word;) parsed[entry.term].push_back(ParseWording(word));
    }
    return parsed;
  }();
  return kParsed.at(term);
}

}  // namespace churnlab
