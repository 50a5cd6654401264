#pragma once

#include <optional>
#include <unordered_map>

#include "churnlab/table.h"

namespace churnlab {

// The calls or the scores that churnlab wrote, read back after the campaign.
class PastList {
 public:
  // Refuses another kind of table. It must outlive this.
  explicit PastList(const Table& list);

  [[nodiscard]] const Column& ids() const { return *ids_; }
  // The rows of those who were on the list: to contact, or held back.
  [[nodiscard]] const std::vector<size_t>& rows() const { return rows_; }
  [[nodiscard]] bool IsControl(size_t row) const { return is_control_[row]; }
  [[nodiscard]] size_t controls() const { return controls_; }
  // That customer's row: as written, or else in any letter case and without leading zeros.
  [[nodiscard]] std::optional<size_t> Find(const std::string& id) const;

 private:
  const Column* ids_ = nullptr;
  std::vector<size_t> rows_;
  std::vector<bool> is_control_;
  size_t controls_ = 0;
  std::unordered_map<std::string, size_t> exact_;
  // Nothing where two customers share the key.
  std::unordered_map<std::string, std::optional<size_t>> loose_;
};

}  // namespace churnlab
