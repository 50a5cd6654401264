#pragma once

#include <string>
#include <vector>

#include "jobs/run_record.h"
#include "report/findings.h"

namespace churnlab {

// The one design of every report. All is plain text, but for a `body`, which is HTML.
struct Page {
  struct Card {
    std::string figure;
    std::string caption;
  };
  struct Answer {
    std::string question;
    std::string figure;
    std::vector<Finding> findings;
    // The name of the chapter that says more.
    std::string chapter;
  };
  struct Chapter {
    // A word or two, for the contents.
    std::string name;
    std::string question;
    // An empty one is left out.
    std::string body;
  };

  // The heading: a kind such as "Churn report", the name of its table, and a line about that.
  std::string kind;
  std::string table;
  std::string subject;
  // It opens with one or the other.
  std::vector<Card> cards{};
  std::vector<Answer> answers{};
  std::vector<Finding> findings;
  std::vector<std::string> warnings;
  std::vector<Chapter> chapters;
  std::string methods_body;
};

// One HTML file that loads nothing and can run no script but our own. Adds chapters for warnings,
// methods and the meaning of words.
std::string Render(Page page, const RunRecord& run);

}  // namespace churnlab
