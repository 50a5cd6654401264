#include "data/io/formats/sheets/workbook.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace churnlab {
namespace {

constexpr size_t kEscapeLength = 7;
constexpr unsigned kParseFlags = pugi::parse_default | pugi::parse_ws_pcdata_single;

pugi::xml_document LoadPart(const ZipReader& zip, const std::string& part) {
  const std::string bytes = zip.ReadAll(part);
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size(), kParseFlags)) FailDamagedPart(zip, part);
  return document;
}

void LoadStyles(const ZipReader& zip, const std::string& part, CellStyles& styles) {
  const pugi::xml_document document = LoadPart(zip, part);
  for (const pugi::xml_node format : Child(document.document_element(), "numFmts"))
    styles.DefineFormat(format.attribute("numFmtId").as_int(),
                        format.attribute("formatCode").value());
  for (const pugi::xml_node style : Child(document.document_element(), "cellXfs"))
    styles.AddStyle(style.attribute("numFmtId").as_int());
}

struct PartRelation {
  std::string id;
  std::string type;
  std::string part;
};

// What a part refers to. An empty `source` is the package itself.
std::vector<PartRelation> RelationsOf(const ZipReader& zip, const std::filesystem::path& source) {
  std::vector<PartRelation> relations;
  const pugi::xml_document document =
      LoadPart(zip, source.parent_path() / "_rels" / (source.filename().string() + ".rels"));
  for (const pugi::xml_node relation : document.document_element()) {
    std::string target = relation.attribute("Target").value();
    std::ranges::replace(target, '\\', '/');
    relations.push_back({relation.attribute("Id").value(), relation.attribute("Type").value(),
                         ("/" / source.parent_path() / target).lexically_normal().relative_path()});
  }
  return relations;
}

std::string MainPart(const ZipReader& zip) {
  if (zip.Has("_rels/.rels")) {
    for (const PartRelation& relation : RelationsOf(zip, "")) {
      if (relation.type.ends_with("/officeDocument")) return relation.part;
    }
  }
  return "xl/workbook.xml";
}

// Where the name of the first start tag of that local name begins, with its prefix.
size_t FindStartTag(std::string_view xml, std::string_view name) {
  for (size_t at = 0; (at = xml.find(name, at + 1)) != std::string_view::npos;) {
    const size_t open = xml.find_last_of("<> /", at);
    if (open != std::string_view::npos && xml[open] == '<' &&
        (open + 1 == at || xml[at - 1] == ':'))
      return open + 1;
  }
  return std::string_view::npos;
}

// The UTF-16 unit of an escape such as _x000D_ at the text's start; 0 if there is none.
unsigned EscapedUnit(std::string_view text) {
  unsigned unit = 0;
  const bool framed = text.size() >= kEscapeLength && text.starts_with("_x") && text[6] == '_';
  return framed && std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? unit : 0;
}

}  // namespace

void FailDamagedPart(const ZipReader& zip, const std::string& part) {
  Fail("{} is damaged: cannot read {}. Open it in a spreadsheet program and save it again.",
       zip.path(), Quote(part));
}

std::string_view LocalName(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

pugi::xml_node Child(pugi::xml_node parent, std::string_view local_name) {
  return parent.find_child(
      [&](pugi::xml_node node) { return LocalName(node.name()) == local_name; });
}

std::string Unescape(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned code = EscapedUnit(text);
    size_t length = kEscapeLength;
    if (code >> 11 == 0xD800 >> 11) {
      const unsigned low = EscapedUnit(text.substr(kEscapeLength));
      code = code < 0xDC00 && low >> 10 == 0xDC00 >> 10
                 ? 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF)
                 : 0;
      length *= 2;
    }
    if (code == 0) {
      plain += text.front();
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(length);
    if (code != '\r' || !text.starts_with('\n'))
      plain += pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code)));
  }
  return plain;
}

std::string RichText(pugi::xml_node node) {
  std::string text;
  for (const pugi::xml_node child : node) {
    const std::string_view name = LocalName(child.name());
    if (name == "t") text += child.text().get();
    if (name == "r") text += Child(child, "t").text().get();
  }
  return Unescape(text);
}

bool ForEachElement(const ZipReader& zip, const std::string& part, std::string_view container,
                    std::string_view item, const std::function<void(pugi::xml_node)>& visit,
                    const std::function<void(double)>& progress) {
  constexpr size_t kChunkBytes = size_t{1} << 18;
  constexpr size_t kLargestElementBytes = 64 * kMaxCellBytes;
  ZipEntry entry = zip.Open(part);
  std::string xml;
  // Known once the container's start tag has been passed.
  std::string closing_tag;
  std::string container_end;
  for (bool more = true; more;) {
    const size_t before = xml.size();
    if (before > kLargestElementBytes) FailDamagedPart(zip, part);
    xml.resize(before + kChunkBytes);
    xml.resize(before + entry.Read(&xml[before], kChunkBytes));
    more = xml.size() > before;
    if (progress) progress(entry.FractionRead());
    if (closing_tag.empty()) {
      const size_t name = FindStartTag(xml, container);
      const size_t end = xml.find('>', name);
      if (end == std::string::npos) {
        xml.erase(0, xml.rfind('<'));
        continue;
      }
      if (xml[end - 1] == '/') return true;
      const std::string opening = "</" + xml.substr(name, xml.find(container, name) - name);
      closing_tag = fmt::format("{}{}>", opening, item);
      container_end = fmt::format("{}{}>", opening, container);
      xml.erase(0, end + 1);
    }
    // The last items may be empty elements, which have no closing tag.
    const size_t last = xml.rfind(more ? closing_tag : container_end);
    if (last == std::string::npos) continue;
    const size_t length = more ? last + closing_tag.size() : last;
    pugi::xml_document elements;
    if (!elements.load_buffer_inplace(xml.data(), length, kParseFlags | pugi::parse_fragment,
                                      pugi::encoding_utf8)) {
      FailDamagedPart(zip, part);
    }
    for (const pugi::xml_node element : elements) {
      if (LocalName(element.name()) == item) visit(element);
    }
    xml.erase(0, length);
  }
  if (closing_tag.empty()) return false;
  if (!Trim(xml).ends_with('>')) FailDamagedPart(zip, part);
  return true;
}

bool IsWorkbook(const ZipReader& zip) {
  const std::string part = MainPart(zip);
  return zip.Has(part) && part.ends_with(".xml") &&
         LocalName(LoadPart(zip, part).document_element().name()) == "workbook";
}

Workbook LoadWorkbook(const ZipReader& zip) {
  Workbook workbook;
  const std::string main_part = MainPart(zip);
  std::map<std::string, std::string> sheet_parts;
  for (const auto& [id, type, part] : RelationsOf(zip, main_part)) {
    if (type.ends_with("/worksheet")) {
      sheet_parts[id] = part;
    } else if (type.ends_with("/styles") && zip.Has(part)) {
      LoadStyles(zip, part, workbook.styles);
    } else if (type.ends_with("/sharedStrings") && zip.Has(part)) {
      ForEachElement(zip, part, "sst", "si", [&](pugi::xml_node item) {
        workbook.shared_strings.push_back(RichText(item));
      });
    }
  }
  const pugi::xml_document document = LoadPart(zip, main_part);
  const pugi::xml_node root = document.document_element();
  workbook.styles.CountDatesFrom1904(Child(root, "workbookPr").attribute("date1904").as_bool());
  workbook.recalculates = Child(root, "calcPr").attribute("fullCalcOnLoad").as_bool();
  for (const pugi::xml_node sheet : Child(root, "sheets")) {
    const pugi::xml_attribute id =
        sheet.find_attribute([](pugi::xml_attribute a) { return LocalName(a.name()) == "id"; });
    if (const auto part = sheet_parts.find(id.value()); part != sheet_parts.end()) {
      workbook.sheet_parts.push_back(part->second);
      workbook.tabs.push_back(
          {sheet.attribute("name").value(),
           std::string_view(sheet.attribute("state").as_string("visible")) != "visible"});
    }
  }
  if (workbook.tabs.empty()) Fail("{} has no sheet of cells.", zip.path());
  return workbook;
}

}  // namespace churnlab
