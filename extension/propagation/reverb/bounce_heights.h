// A bounce is high if the points before and after it both lie far above its surface. That shows a large space, as no
// run along a passage does. There the listener's rays are many, so a path with a high bounce can be found by a
// connection (source_paths.h), and the detector must then leave it out.
#pragma once

#include <algorithm>
#include <cstdint>

namespace earshot::rays {

// Heights are rounded down to whole decimetres. shaders/trace.glsl keeps the same word.
struct BounceHeights {
  static uint32_t decimetresOf(double metres) { return static_cast<uint32_t>(std::clamp(10 * metres, 0.0, 4095.0)); }

  // Of the path, if the segment that left the last bounce ends after so many metres.
  uint32_t highestAfter(double metres) const {
    return std::max<uint32_t>(highest, std::min<uint32_t>(before, decimetresOf(metres * leaving / 255)));
  }
  // Both cosines are with the normal at the bounce. A ray's first segment does not count, since no connection can stand
  // for it.
  void arrive(double metres, double cosine) { *this = {decimetresOf(metres * cosine), highestAfter(metres), 0}; }
  void leave(double cosine) { leaving = static_cast<uint32_t>(std::clamp(255 * cosine + 0.5, 0.0, 255.0)); }

  // The height of the point before the last bounce.
  uint32_t before : 12 = 0;
  // Of the bounces before that one.
  uint32_t highest : 12 = 0;
  uint32_t leaving : 8 = 0;
};

}  // namespace earshot::rays
