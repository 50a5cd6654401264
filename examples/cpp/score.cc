// Scores a table with a saved model, and links no training code: score MODEL TODAY

#include <churnlab/churn_model.h>
#include <churnlab/error.h>
#include <churnlab/io.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw churnlab::InputError("Usage: score MODEL TODAY");
  churnlab::Context context;
  const auto model = churnlab::ChurnModel::Load(argv[1]);
  churnlab::TableFile scores("-", context);
  model.Score(*OpenTable(argv[2], {}, context), {}, scores, context);
  scores.Commit();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
