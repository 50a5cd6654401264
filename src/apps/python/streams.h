#pragma once

#include <pybind11/pybind11.h>

#include <set>

#include "data/io/rows.h"

// Tables to and from Python, through the Arrow C stream interface.
namespace churnlab::python {

// `table` has `__arrow_c_stream__`. The result can be read once, without the GIL.
RowReader ImportRows(const pybind11::handle& table);

struct Rows {
  // An Arrow C stream, in a capsule.
  [[nodiscard]] pybind11::capsule Export() const;

  Table table;
  // The columns to give as strings, whatever their type.
  std::set<std::string> as_written{};
};

}  // namespace churnlab::python
