#include "apps/cli/program.h"

int main(int argc, char** argv) { return churnlab::cli::RunProgram(argc, argv); }
