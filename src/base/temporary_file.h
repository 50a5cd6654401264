#pragma once

#include <cstdio>

#include "base/owned.h"

namespace churnlab {

// A file with no name in TMPDIR, to write and read back. Closing it deletes it.
Owned<FILE, fclose> OpenTemporaryFile();

// Throws the InputError for a call on such a file that has failed and set errno.
[[noreturn]] void FailTemporaryFile();

}  // namespace churnlab
