#include "base/fail.h"
#include "base/output_file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "support/support.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, LeavesTheEarlierFileAndNoTemporaryUntilCommitted) {
  Scratch scratch;
  const std::string path = scratch.Write("out.csv", "earlier");
  {
    OutputFile file(path);
    file.Write("half");
    file.Close();
  }
  EXPECT_EQ(scratch.Read("out.csv"), "earlier");
  EXPECT_THAT(scratch.List(), ElementsAre("out.csv"));
  WriteFile(path, "whole");
  EXPECT_EQ(scratch.Read("out.csv"), "whole");
}

TEST(OutputFile, WritesThroughALinkAndKeepsAPrivateFilePrivate) {
  Scratch scratch;
  const std::string real = scratch.Write("real", "earlier");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, scratch.Path("link"));
  WriteFile(scratch.Path("link"), "later");
  EXPECT_EQ(scratch.Read("real"), "later");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(CheckDestination, RefusesAnInputUnderAnotherNameAMissingFolderAndAFolder) {
  Scratch scratch;
  const Texts inputs = {scratch.Write("in.csv", "a\n1\n")};
  EXPECT_THAT(Refusal([&] { CheckDestination(scratch.Path("./in.csv"), inputs); }),
              HasSubstr("also an input"));
  EXPECT_THAT(Refusal([&] { CheckDestination(scratch.Path("no/out.csv"), inputs); }),
              HasSubstr("no folder"));
  EXPECT_THAT(Refusal([&] { CheckDestination(scratch.Path(), inputs); }), HasSubstr("is a folder"));
  EXPECT_THAT(Refusal([&] { CheckDestinationFolder(scratch.Path("in.csv/out"), {}, inputs); }),
              HasSubstr("is a file"));
}

TEST(ParallelFor, RunsEveryTaskOnceAndRethrowsTheEarliestFailure) {
  const Context context(0, 3);
  std::vector<int> runs(100);
  ParallelFor(context, 10,
              [&](size_t i) { ParallelFor(context, 10, [&](size_t j) { ++runs[10 * i + j]; }); });
  EXPECT_THAT(runs, Each(1));
  EXPECT_EQ(Refusal([&] {
              ParallelFor(context, 50, [](size_t i) {
                if (i >= 7) Fail("task {}", i);
              });
            }),
            "task 7");
}

TEST(Text, MeasuresAndCutsInTerminalColumns) {
  EXPECT_EQ(DisplayWidth("套餐 a"), 6);
  EXPECT_EQ(Shorten("套餐名称", 6), "套餐…");
  EXPECT_EQ(Shorten("plan", 4), "plan");
}

TEST(Text, TrimsFoldsAndDisarms) {
  EXPECT_EQ(Trim("\u00a0 a b\u3000\t"), "a b");
  EXPECT_EQ(Fold("ÉTÉ"), Fold("e\u0301te\u0301"));
  EXPECT_EQ(Printable("a\x1b[2J\xff"), "a [2J ");
  EXPECT_EQ(Grouped(1002003), "1,002,003");
}

}  // namespace
}  // namespace churnlab
