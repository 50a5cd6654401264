#include "data/table/vocabulary.h"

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
     "*strasse* str *gasse* platz weg viale piazza corso *straat* *laan* *gracht* "
     "sokak caddesi cad mah *街* *路* *丁目* *番地*"},

    {Term::kChurn,
     "*churn* *attrit* *exited* desercion evasao rotatividade *abwander* *abgewandert* *fluktuation* "
     "rotacion *流失* *离网* *离职* *解約* *退会* *離脱* *離職* *チャーン*"},
    {Term::kLeaving,
     "left leaver =leave =leaveornot exit cancel* lapse* terminat* termd deleted closed inactive "
     "resign* quit unsubscrib* dropout defected lost surrender* turnover expired deactivat* "
     "disconnect* departed withdrawn discontinu* gone former =loss "
     "baja abandon* fuga fugado inactivo retirado finalizad* renuncia* saiu saida inativo desligad* "
     "desligamento encerrad* perdido resili* parti depart inactif quitte demission* "
     "gekundig* gekuendig* *kundig* *kuendig* storn* inaktiv ausgetreten austritt* verlassen "
     "disdett* abbandon* cessat* inattivo uscito opgezegd opzeg* vertrokken verloop inactief "
     "iptal ayril* ayrıl* terk kayip kayıp pasif *退订* *注销* *销户* *退保* *退職* *失効*"},
    {Term::kStaying,
     "retain* retention stay* active subscriber subscribed renew* existing current inforce employed "
     "*stillemployed* activo activa retenido renov* permanec* vigente ativo ativa retido "
     "actif renouvel* aktiv geblieben attivo rinnov* actief gebleven verlengd aktif "
     "*留存* *在网* *在职* *续费* *継続* *在籍* *在職*"},
    {Term::kJoining,
     "joined =new =newcustomer =futurestart =nuevo =novo =nouveau =neu =neukunde =nuovo =nieuw =yeni "
     "=新增 =新客户 =新規"},
    {Term::kOtherEnding,
     "deceased died dead death moved relocated retired fallecid* falecid* obito decede* deces "
     "verstorben umgezogen umzug deceduto overleden verhuisd vefat *死亡* *転居* *搬迁*"},
    {Term::kSuccess,
     "visit* conver* purchas* bought buy buys ordered reorder* repurchas* respon* upgrad* paid "
     "subscrib* signup reactivat* returned winback saved success* engaged clicked click "
     "compra* achat* kauf* gekauft acquist* *购买* *转化* *購入* *来店*"},
    {Term::kResponse,
     "reached answered opened open* click* accept* redeem* redemption delivered *coupon* "
     "aceptad* aceit* erreicht angenommen"},
    {Term::kUntreated,
     "control ctrl holdout heldout untreated none no not nothing without baseline placebo "
     "=nocontact =nooffer controle kontroll* temoin sin sem ningun* nenhum* aucun* kein* geen "
     "nessun* yok *对照* *対照* *なし*"},
    {Term::kAfterwards,
     "after afterwards followup following nextmonth despues depois apres danach dopo sonra *之后*"},
    {Term::kLabel, "y class target label outcome objetivo alvo classe cible ziel hedef *标签* *ラベル*"},
    {Term::kStatus, "status state estado estatus situacao situacion statut etat stato durum durumu *状态* *状態* *ステータス*"},
    {Term::kFiller,
     "is has was did will flag flg ind indicator yn yes or not value label target status binary "
     "bool voluntar* d m w days months es ha se ist hat a mi mı 是否 已 标志 标记 有無 フラグ"},
    {Term::kLeftThing,
     "company bank job service plan membership employment the servicio empresa servico plano "
     "assinatura entreprise abonnement relacion laboral la de del do da"},
    {Term::kAboutOutcome,
     "risk score *pred* prob* prev* prior last past reason category rate count segment "
     "riesgo risco risque risiko rischio motivo motif grund neden *风险* *概率* *原因* *理由* *予測*"},
    {Term::kNotYet, "risk pending likely potential about soon riesgo risco risque gefahrdet *准* *预* *风险* *予備* *予定*"},
    {Term::kNegation,
     "not no non never nonchurn* notchurn* nochurn* sin nao pas nicht kein niet geen degil "
     "*未* *非* *不* *没* *なし*"},
    {Term::kYes, "yes y t 1 si sim verdadero verdadeiro oui vrai ja wahr vero waar evet 是 はい あり 有"},
    {Term::kNo, "no n f 0 nao falso non faux nein falsch nee onwaar hayir hayır 否 いいえ なし 無"},

    {Term::kDate,
     "date dt day year time timestamp at on of key fecha data datum tarih tarihi de del da *日期* *时间* *日*"},
    {Term::kEnd, "end ended term lastworking lastwork fin fim ende fine einde eind bitis"},
    {Term::kFuture,
     "expir* renew* due next end until maturity venc* proxim* fin fim echeance prochain* ablauf* "
     "fallig* scadenza verval* bitis *到期* *満了* *期限*"},
    {Term::kPeriod,
     "period month quarter week year snapshot yearmonth yyyymm ym wave fiscal report reporting "
     "calendar periodo mes trimestre semana ano anio safra periode mois semaine annee monat quartal "
     "woche jahr mese settimana anno maand kwartaal jaar donem ay hafta yil yıl "
     "月份 年月 月 年 年度 账期 期間"},
    {Term::kMonthly,
     "*monthly* *permonth* mrr arpu mensual* mensal* mensuel* monatlich* monats* mensil* maandelijks* "
     "maandbedrag aylik aylık *月费* *月租* *每月* *月額*"},
    {Term::kYearly,
     "*annual* *yearly* *peryear* arr anual* annuel* jahrlich* jahres* annuo jaarlijks* yillik "
     "yıllık *年费* *每年* *年額*"},
    {Term::kTenure,
     "*tenure* *monthsonbook* *accountlength* *accountage* *subscriptionage* *yearsatcompany* "
     "*timespendcompany* *inservice* *lengthofservice* *ascustomer* *asmember* *withcompany* "
     "seniority antiguedad antiguidade permanencia *mesesdecontrato* *tempodecontrato* anciennete "
     "*kundendauer* *vertragsdauer* *zugehorigkeit* anzianita *klantduur* kidem kıdem "
     "*在网时长* *入网时长* *在网月数* *継続期間* *継続月数* *利用期間* *在籍期間*"},
    {Term::kDays, "days day dias jours tage giorni dagen gun *天数* *日数*"},
    {Term::kWeeks, "weeks week wks semanas semaines wochen settimane weken hafta *周数* *週数*"},
    {Term::kMonths,
     "*months* month mths mos meses mois monate monaten mesi maanden ay *月数*"},
    {Term::kQuarters, "quarters trimestres quartale trimestri kwartalen *季度数*"},
    {Term::kYears, "*years* year yrs anos annees ans jahre jahren anni jaren yil yıl *年数*"},

    {Term::kTotal,
     "total totals subtotal subtotals sum totales totaux summe gesamt* zwischensumme ergebnis "
     "totale totaal subtotaal toplam *合计* *总计* *總計* *合計* *小计* *小計* *総計* *汇总*"},

    {Term::kAmount,
     "*amount* amt revenue sales spend* spent value total paid payment gmv monetary dollar* fee "
     "charge importe monto valor ventas montant betrag umsatz importo bedrag omzet tutar* "
     "*金额* *金額* *销售额* *売上*"},
    {Term::kPrice, "*price* precio preco prix *preis* prezzo prijs fiyat* *单价* *単価* *价格*"},
    {Term::kSideAmount,
     "discount* tax vat shipping freight profit margin refund* tip balance lifetime cumulative "
     "items quantity qty count descuento desconto remise rabatt sconto korting indirim *折扣* *割引*"},
    {Term::kQuantity,
     "quantity qty units cantidad quantidade quantite menge anzahl quantita aantal adet miktar *数量*"},
    {Term::kKind,
     "type kind event action activity category channel topic tipo categoria canal categorie typ art "
     "kategorie kanal canale soort tur turu *类型* *类别* *種別* *種類* *カテゴリ*"},
    {Term::kOrder,
     "order invoice transaction receipt basket session booking bill pedido factura fatura commande "
     "facture bestell* rechnung* ordine fattura bestelling factuur siparis *订单* *注文*"},
    {Term::kGuest,
     "guest anonymous anon unknown none undefined walkin* cash =invitado =anonimo =convidado =invite "
     "=anonyme =gast =anonym =ospite =anoniem =misafir =游客 =匿名 =ゲスト"},
    {Term::kStart,
     "signup* signed join* start* creat* regist* open* acqui* enrol* activat* onboard* hire* "
     "=customersince =membersince =since alta cadastro inicio inscri* debut anmeld* eintritt* beginn "
     "iscrizione aanmeld* kayit kayıt *注册* *开户* *入会* *登録* *加入*"},
    {Term::kFixed,
     "gender sex *birth* dob born country region city province language nationality industry "
     "cohort first initial original acquisition signup* referr* source "
     "genero sexo nacimiento nascimento pais ciudad cidade sexe naissance pays ville geschlecht "
     "*geburt* land sesso nascita paese geslacht *geboorte* cinsiyet dogum ulke "
     "*性别* *性別* *出生* *生年* *城市* *地域*"},
    {Term::kLatest,
     "last latest current recent* updated modified changed renew* days months years ultim* actual "
     "atual dernier* letzte* aktuell* laatste son *最近* *最后* *最終*"},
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
