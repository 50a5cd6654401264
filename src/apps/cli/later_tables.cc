#include "apps/cli/later_tables.h"

#include <filesystem>

#include "analysis/screening/target.h"
#include "base/text.h"
#include "data/table/columns.h"

namespace churnlab::cli {

ReadOptions OptionsForFirst(const Arguments& arguments) {
  ReadOptions options = arguments.read;
  // An identifier must come back exactly as written.
  if (!arguments.job.roles.id.empty()) options.type[arguments.job.roles.id] = ColumnType::kText;
  options.wanted_column = [target = Fold(arguments.job.roles.target)](std::string_view heading) {
    return target.empty() ? NamesChurn(heading) : Fold(heading) == target;
  };
  return options;
}

ReadOptions OptionsLike(const Table& first, const std::string& location, ReadOptions options) {
  if (!Fold(std::filesystem::path(location).extension().string()).starts_with(".xls"))
    options.sheet.clear();
  options.query.clear();
  options.wanted_column = NamesChurn;
  options.like = SchemaOf(first).columns;
  return options;
}

ReadOptions OptionsForCurrent(const Table& first, const Arguments& arguments) {
  const auto extension = [](const std::string& name) {
    return std::filesystem::path(Fold(name)).extension();
  };
  ReadOptions like = OptionsLike(first, arguments.current, arguments.read);
  if (extension(arguments.table) != extension(arguments.current)) like.header_row.reset();
  like.type.clear();
  if (!arguments.current_sheet.empty()) like.sheet = arguments.current_sheet;
  return like;
}

ReadOptions OptionsForSynthetic(const Table& first, const Arguments& arguments) {
  const ReadOptions& given = arguments.read;
  const ReadOptions plain{.date_order = given.date_order, .type = given.type};
  return OptionsLike(first, arguments.synthetic, arguments.synthetic_plain ? plain : given);
}

}  // namespace churnlab::cli
