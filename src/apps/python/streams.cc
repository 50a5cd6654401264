#include "apps/python/streams.h"

#include <arrow/c/bridge.h>

#include "data/io/arrow/batch_rows.h"
#include "data/io/arrow/status.h"
#include "data/io/arrow/table_batch.h"

namespace churnlab::python {
namespace {

namespace py = pybind11;

constexpr const char* kCapsuleName = "arrow_array_stream";

void Release(void* pointer) {
  const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
  if (stream->release != nullptr) stream->release(stream.get());
}

}  // namespace

RowReader ImportRows(const py::handle& table) {
  const py::object capsule = table.attr("__arrow_c_stream__")();
  auto* stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), kCapsuleName));
  if (stream == nullptr) throw py::error_already_set();
  return [batches = Require(arrow::ImportRecordBatchReader(stream), "read the table")](
             const ReadJob& job) { ReadBatches(*batches, job); };
}

py::capsule Rows::Export() const {
  constexpr const char* kAction = "hand over the table";
  auto stream = std::make_unique<ArrowArrayStream>();
  {
    const py::gil_scoped_release unlocked;
    const auto batches =
        arrow::RecordBatchReader::Make({ToBatch(table, ArrowSchemaOf(table, as_written))});
    Require(arrow::ExportRecordBatchReader(Require(batches, kAction), stream.get()), kAction);
  }
  return {stream.release(), kCapsuleName, Release};
}

}  // namespace churnlab::python
