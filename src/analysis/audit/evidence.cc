#include "analysis/audit/attack_score.h"

#include <algorithm>
#include <boost/math/distributions/hypergeometric.hpp>

namespace churnlab {

double Hits::MemberRate() const {
  return static_cast<double>(member_hits) / static_cast<double>(std::max<size_t>(members, 1));
}

double Hits::OtherRate() const {
  return static_cast<double>(other_hits) / static_cast<double>(std::max<size_t>(others, 1));
}

double Hits::Chance() const {
  if (others == 0 || MemberRate() <= OtherRate()) return 1;
  const boost::math::hypergeometric hits_on_members(member_hits + other_hits, members,
                                                    members + others);
  return cdf(complement(hits_on_members, member_hits - 1));
}

}  // namespace churnlab
