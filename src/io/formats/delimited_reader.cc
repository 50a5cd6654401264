#include <utility>

#include "io/formats/csv_tokenizer.h"
#include "io/formats/readers.h"
#include "io/formats/table_cutter.h"

namespace churnlab {

void ReadDelimited(ByteSource bytes, const ReadJob& job) {
  Origin origin{.name = LocationName(job.location), .unit = "line"};
  TextInput input(std::move(bytes), origin.name, job.options.encoding);
  std::string start;
  input.Append(start);

  // Excel reads a first line of "sep=;" as naming the delimiter.
  const bool declared = start.starts_with("sep=") && start.find_first_of("\r\n") == 5;
  origin.delimiter = job.options.delimiter ? *job.options.delimiter
                     : declared            ? start[4]
                                           : GuessDelimiter(start);
  CsvTokenizer records(origin, std::move(start), [&](std::string& text) {
    job.context.ThrowIfCancelled();
    return input.Append(text);
  });
  if (declared) records.Next();
  TableCutter cutter(origin, job);
  while (records.Next()) cutter.Add(records.cells(), records.line());
  cutter.Finish();
}

}  // namespace churnlab
