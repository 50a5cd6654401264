#include "base/store/zip.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Limits : public TableTest {
 protected:
  // Under 300 MB, and two minutes of processor time.
  std::string Refused(const std::string& making, const std::string& arguments) {
    const ShellResult outcome = RunShell(
        scratch_,
        making + "\nulimit -d 300000 -t 120; OMP_NUM_THREADS=1 churnlab --threads 1 " + arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    return outcome.err;
  }
};

TEST_F(Limits, TrainingCells) {
  // Packed pieces of a million cells each. A gzip file may be many such in a row.
  EXPECT_THAT(Refused("seq -s, 1000 | sed 's/[0-9]*/c&/g' | gzip >t.gz; yes $(seq -s, 1000 | sed "
                      "'s/[0-9]\\+/1/g') | head -1000 | gzip >piece; for i in $(seq 501); do cat "
                      "piece; done >>t.gz",
                      "train t.gz -o m"),
              HasSubstr("500,000,000 cells"));
}

TEST_F(Limits, ColumnsAndOneCell) {
  EXPECT_THAT(Refused("", "inspect <(yes a, | tr -d '\\n')"), HasSubstr("5,000 columns"));
  EXPECT_THAT(Refused("", "inspect <(echo a,b; echo -n 1,; yes | tr -d '\\n')"), HasSubstr("1 MB"));
  EXPECT_THAT(Refused("", "inspect <(echo a,b; echo -n '1,\"'; yes)"), HasSubstr("1 MB"));
}

TEST_F(Limits, AZipEntry) {
  ZipWriter zip;
  zip.Add("manifest.json", std::string(400 << 20, ' '), ZipWriter::Packing::kDeflated);
  scratch_.Write("packed.zip", zip.Finish());
  for (const char* arguments : {"inspect packed.zip", "synth sample packed.zip --rows 1 -o t.csv"})
    EXPECT_THAT(Refused("", arguments), HasSubstr("200-fold"));
}

TEST_F(Limits, AProbabilityTable) {
  EXPECT_THAT(
      Refused(
          R"sh(for i in $(seq 0 40); do echo "variable v$i { type discrete[2] { a, b }; }"; done >n.bif
                         for i in $(seq 40); do echo "probability (v$i) { table .5 .5; }"; done >>n.bif
                         echo "probability (v0 | v$(seq -s ', v' 40)) { default .5 .5; }" >>n.bif)sh",
          "network export n.bif -o n.net"),
      HasSubstr("10 million cells"));
}

TEST_F(Limits, Churners) {
  EXPECT_THAT(
      Refused(
          "(echo fee,churned; seq 50 50 450 | sed 's/$/,yes/'; seq 500 | sed 's/$/,no/') >t.csv",
          "analyze t.csv"),
      HasSubstr("At least 10 of each"));
}

}  // namespace
}  // namespace churnlab
