#pragma once

#include "base/fail.h"
#include "base/text.h"
#include "churnlab/io.h"

namespace churnlab::python {

// For one piece of a table that several processes read. Each would guess the notation from its own
// cells, so a piece is refused unless it is written as at training, or as the options say.
class InTrainedNotation final : public TableSource {
 public:
  InTrainedNotation(std::unique_ptr<TableSource> source, ReadOptions options)
      : source_(std::move(source)), options_(std::move(options)) {}

  [[nodiscard]] std::string name() const override { return source_->name(); }
  [[nodiscard]] bool IsPiece() const override { return true; }

  void ForEachBatch(const Schema& schema,
                    const std::function<void(const Table&)>& consume) override {
    source_->ForEachBatch(schema, [&](const Table& batch) {
      for (const ColumnSpec& trained : schema.columns) {
        if (trained.role == Role::kFeature) Check(trained, batch.Get(trained.name).spec);
      }
      consume(batch);
    });
  }

 private:
  void Check(const ColumnSpec& trained, const ColumnSpec& read) const {
    if (!options_.decimal && read.decimal_comma != trained.decimal_comma)
      Fail("Column {} has another decimal mark than at training. Pass [[decimal]].",
           Quote(read.name));
    if (!options_.date_order && read.date_order != trained.date_order &&
        !read.date_pattern.starts_with("%Y"))
      Fail("Column {} has another order of dates than at training. Pass [[date-order]].",
           Quote(read.name));
  }

  std::unique_ptr<TableSource> source_;
  ReadOptions options_;
};

}  // namespace churnlab::python
