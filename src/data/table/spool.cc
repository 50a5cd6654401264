#include "data/table/spool.h"

#include <array>
#include <utility>

#include "base/temporary_file.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

void Require(bool done) {
  if (!done) FailTemporaryFile();
}

}  // namespace

void Spool::Put(const void* bytes, size_t count) {
  Require(count == 0 || std::fwrite(bytes, 1, count, file_.get()) == count);
}

void Spool::Get(void* bytes, size_t count) {
  Require(count == 0 || std::fread(bytes, 1, count, file_.get()) == count);
}

void Spool::PutTexts(const std::vector<std::string>& texts) {
  std::vector<uint32_t> sizes;
  std::string bytes;
  for (const std::string& text : texts) {
    sizes.push_back(text.size());
    bytes += text;
  }
  const std::array counts = {sizes.size(), bytes.size()};
  Put(counts.data(), sizeof(counts));
  Put(sizes.data(), sizes.size() * sizeof(uint32_t));
  Put(bytes.data(), bytes.size());
}

void Spool::GetTexts(std::vector<std::string>& texts) {
  std::array<size_t, 2> counts{};
  Get(counts.data(), sizeof(counts));
  std::vector<uint32_t> sizes(counts[0]);
  std::string bytes(counts[1], '\0');
  Get(sizes.data(), sizes.size() * sizeof(uint32_t));
  Get(bytes.data(), bytes.size());
  texts.resize(sizes.size());
  for (size_t i = 0, at = 0; i < sizes.size(); at += sizes[i++])
    texts[i].assign(bytes, at, sizes[i]);
}

void Spool::Add(Table batch) {
  if (first_.columns.empty()) {
    first_ = std::move(batch);
    return;
  }
  if (!file_) file_ = OpenTemporaryFile();
  row_counts_.push_back(batch.rows());
  for (const Column& column : batch.columns) {
    Put(&column.unread, sizeof(column.unread));
    if (column.spec.role == Role::kTarget) PutTexts(column.spec.levels);
    if (column.IsNumeric()) {
      Put(column.numbers.data(), column.size() * sizeof(double));
    } else if (column.spec.type == ColumnType::kCategory) {
      Put(column.codes.data(), column.size() * sizeof(int32_t));
    } else {
      PutTexts(column.texts);
    }
  }
}

void Spool::Replay(const std::function<void(const Table&)>& consume) {
  Rewind();
  while (const Table* batch = Next()) consume(*batch);
}

void Spool::Rewind() {
  handed_back_ = 0;
  later_ = Take(first_, {});
  if (file_) Require(std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

std::optional<Table> Spool::TakeNext() {
  const Table* batch = Next();
  if (batch != &later_) return batch == nullptr ? std::nullopt : std::optional(first_);
  return std::exchange(later_, Take(later_, {}));
}

void Spool::Recycle(Table used) {
  spare_texts_.clear();
  for (Column& column : used.columns) {
    if (column.spec.type == ColumnType::kText) spare_texts_.push_back(std::move(column.texts));
  }
}

const Table* Spool::Next() {
  if (first_.columns.empty() || handed_back_ > row_counts_.size()) return nullptr;
  if (handed_back_++ == 0) return &first_;
  const size_t rows = row_counts_[handed_back_ - 2];
  for (Column& column : later_.columns) {
    Get(&column.unread, sizeof(column.unread));
    if (column.spec.role == Role::kTarget) GetTexts(column.spec.levels);
    if (column.IsNumeric()) {
      column.numbers.resize(rows);
      Get(column.numbers.data(), rows * sizeof(double));
    } else if (column.spec.type == ColumnType::kCategory) {
      column.codes.resize(rows);
      Get(column.codes.data(), rows * sizeof(int32_t));
    } else {
      if (!spare_texts_.empty()) {
        column.texts = std::move(spare_texts_.front());
        spare_texts_.pop_front();
      }
      GetTexts(column.texts);
    }
  }
  return &later_;
}

}  // namespace churnlab
