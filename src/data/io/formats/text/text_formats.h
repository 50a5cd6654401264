#pragma once

#include <optional>

#include "data/io/formats/text/text_stream.h"

// The readers of tables that come as text. LooksLike... judges by the stream's start alone.
namespace churnlab {

bool LooksLikeJson(const TextStream& text);
void ReadJson(TextStream& text, const ReadJob& job);

bool LooksLikeArff(const TextStream& text);
void ReadArff(TextStream& text, const ReadJob& job);

// Reads columns that are padded to line up, or returns false and reads nothing. `rival` is a
// delimiter that many lines hold; it wins if the column names hold it too.
bool ReadIfAligned(TextStream& text, std::optional<char> rival, const ReadJob& job);

// Cells are parted by the delimiter that the job's options give, else by spaces if they explain the
// file better than `guess`. `piece_bytes` is for ReadInBulk; with 0, each record is read alone.
void ReadDelimited(TextStream& text, std::optional<char> guess, const ReadJob& job,
                   size_t piece_bytes = size_t{1} << 16);

}  // namespace churnlab
