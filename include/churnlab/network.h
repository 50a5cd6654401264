#pragma once

#include <memory>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "churnlab/results.h"
#include "churnlab/table.h"

// Bayesian networks over a table's columns. Errors are as in jobs.h, and models as immutable.
namespace churnlab {

enum class NetworkFormat { kBif, kXmlBif, kHugin };

class BayesianNetwork {
 public:
  // Defined inside the library only.
  struct Parts;

  // A model file, or a file in any NetworkFormat, gzipped or not. `encoding` is as in ReadOptions.
  static BayesianNetwork Load(const std::string& path, const std::string& encoding = "");
  static BayesianNetwork Deserialize(std::string bytes);

  [[nodiscard]] std::string Serialize() const;
  void Save(const std::string& path) const;
  [[nodiscard]] std::string Export(NetworkFormat format) const;

  [[nodiscard]] NetworkGraph graph() const;
  // Exact. A blank or an unseen level is summed out, and impossible evidence is refused.
  [[nodiscard]] Posterior Query(const std::string& of, const std::vector<Given>& given,
                                Context& context) const;
  // A binned column comes out as its bins' names. Row i does not depend on `rows`.
  void Sample(size_t rows, TableSink& sink, Context& context) const;

 private:
  explicit BayesianNetwork(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

struct NetworkLearning {
  BayesianNetwork network;
  NetworkSummary summary;
};

// Only an explicit target gives the network one. It may have any number of levels.
NetworkLearning LearnNetwork(Table table, const RoleOptions& roles, const NetworkOptions& options,
                             Context& context);

// Whether two columns are independent given some others, encoded as a network would encode them.
IndependenceTest TestIndependence(const Table& table, const std::string& first,
                                  const std::string& second, const std::vector<std::string>& given,
                                  const NetworkOptions& options);

}  // namespace churnlab
