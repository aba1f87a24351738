// Counts the blocks that the renderer has made, so that what is written and read in one mix can be told apart.
#pragma once

#include <atomic>
#include <cstdint>

namespace earshot::bridge {

// The number of the block that is being mixed, or is next. Only the audio thread changes it. It starts high enough
// that looking back gives no negative number.
inline std::atomic<int64_t> currentBlock = 1024;

}  // namespace earshot::bridge
