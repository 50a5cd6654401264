#pragma once

#include <cstdio>
#include <deque>
#include <functional>

#include "base/owned.h"
#include "churnlab/table.h"

namespace churnlab {

// Keeps batches for further passes: the first in memory, and the rest in a temporary file.
class Spool {
 public:
  // Every batch has the columns of the first, though a target may have other levels.
  void Add(Table batch);
  // Hands them back in order. Nothing can be added afterwards.
  void Replay(const std::function<void(const Table&)>& consume);
  // The same, a step at a time. A batch lasts until the next call, and null follows the last.
  void Rewind();
  const Table* Next();
  // The same, for a caller who takes the batch apart.
  std::optional<Table> TakeNext();
  // Takes back such a batch, so that the memory of its texts can hold a later one's.
  void Recycle(Table used);

 private:
  void Put(const void* bytes, size_t count);
  void Get(void* bytes, size_t count);
  void PutTexts(const std::vector<std::string>& texts);
  void GetTexts(std::vector<std::string>& texts);

  Table first_;
  Table later_;
  std::deque<std::vector<std::string>> spare_texts_;
  size_t handed_back_ = 0;
  // Of the later batches.
  std::vector<size_t> row_counts_;
  Owned<FILE, std::fclose> file_;
};

}  // namespace churnlab
