// A ray in floats against a node's boxes and a leaf's triangles. Only for `*.simd.cpp` files.
// Loads are unaligned throughout, since xsimd checks the address of each aligned one.
#pragma once

#include <bit>
#include <xsimd/xsimd.hpp>

#include "geometry/mesh.h"

namespace earshot::rays::EARSHOT_ISA {

using Wide = xsimd::batch<float>;
using Four = xsimd::make_sized_batch_t<float, TrianglePacket::kWidth>;

inline constexpr float kSeal = kSealMetres;

struct FloatRay {
  [[gnu::always_inline]] FloatRay(const Vec3& start, const Vec3& heading) {
    const auto narrowed = [](const Vec3& a) {
      return Four(static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z), 0.f);
    };
    const Four from = narrowed(start), step = narrowed(heading), least(1e-12f);
    const Four perStep = Four(1) / xsimd::select(xsimd::abs(step) > least, step, least);
    from.store_unaligned(origin);
    step.store_unaligned(direction);
    perStep.store_unaligned(inverse);
    (from * perStep).store_unaligned(shift);
    const auto negativeAxes = static_cast<unsigned>((step < -least).mask());
    for (unsigned axis = 0; axis < 3; ++axis) {
      const unsigned flip = 3 * (negativeAxes >> axis & 1);
      entryAt[axis] = (axis + flip) * BvhNode::kWidth;
      exitAt[axis] = (axis + 3 - flip) * BvhNode::kWidth;
    }
  }

  alignas(16) float origin[4], direction[4], inverse[4], shift[4];
  // Offsets into a node's bounds: the sides by which the ray enters and leaves a box.
  unsigned entryAt[3], exitAt[3];
};

// Where a ray meets one side of a vector of boxes.
[[gnu::always_inline]] inline Wide metresTo(const BvhNode& node, size_t at, const FloatRay& ray, int axis) {
  const Wide side = Wide::load_unaligned(reinterpret_cast<const float*>(&node.bounds) + at);
  return xsimd::fms(side, Wide(ray.inverse[axis]), Wide(ray.shift[axis]));
}

// Writes the children that a ray enters, from far to near, and where it enters them. Returns how many. Both lists need
// room for all eight.
[[gnu::always_inline]] inline unsigned listEntered(const BvhNode& node, const FloatRay& ray, float reach,
                                                   int32_t* children, float* entries) {
#ifdef __AVX2__
  // Floats above zero compare as their bits do, and that is faster.
  using Bits = xsimd::batch<int32_t>;
  const auto along = [&](const unsigned* at, int axis) {
    return xsimd::bitwise_cast<int32_t>(metresTo(node, at[axis], ray, axis));
  };
  const Bits entry =
      xsimd::max(xsimd::max(along(ray.entryAt, 0), along(ray.entryAt, 1)), xsimd::max(along(ray.entryAt, 2), Bits(0)));
  const Bits exit = xsimd::min(xsimd::min(along(ray.exitAt, 0), along(ray.exitAt, 1)),
                               xsimd::min(along(ray.exitAt, 2), xsimd::bitwise_cast<int32_t>(Wide(reach))));
  const auto isMissed = entry > exit;

  // Each entry carries its slot in its last bits through Batcher's sorting network, which takes no branch.
  const Bits slotBits(BvhNode::kWidth - 1);
  Bits keys = (entry & ~slotBits) | Bits(0, 1, 2, 3, 4, 5, 6, 7) | Bits(isMissed.data);
  const auto exchange = [&](auto takesLesser, const Bits& partners) {
    keys = _mm256_blend_epi32(xsimd::max(keys, partners), xsimd::min(keys, partners), decltype(takesLesser)::value);
  };
  constexpr std::integral_constant<int, 0b10101010> kOdd;
  constexpr std::integral_constant<int, 0b11001100> kOddPairs;
  constexpr std::integral_constant<int, 0b11110000> kUpperHalf;
  exchange(kOdd, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1)));
  exchange(kOddPairs, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(0, 1, 2, 3)));
  exchange(kOdd, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1)));
  exchange(kUpperHalf, _mm256_permutevar8x32_epi32(keys, Bits(7, 6, 5, 4, 3, 2, 1, 0)));
  exchange(kOddPairs, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(1, 0, 3, 2)));
  exchange(kOdd, _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1)));
  Bits(_mm256_permutevar8x32_epi32(Bits::load_unaligned(node.children), keys)).store_unaligned(children);
  xsimd::bitwise_cast<float>(keys & ~slotBits).store_unaligned(entries);
  return BvhNode::kWidth - std::popcount(isMissed.mask());
#else
  float unsorted[BvhNode::kWidth];
  unsigned mask = 0, count = 0;
  for (size_t first = 0; first < BvhNode::kWidth; first += Wide::size) {
    const auto along = [&](const unsigned* at, int axis) { return metresTo(node, at[axis] + first, ray, axis); };
    const Wide entry = xsimd::max(xsimd::max(along(ray.entryAt, 0), along(ray.entryAt, 1)),
                                  xsimd::max(along(ray.entryAt, 2), Wide(0)));
    const Wide exit = xsimd::min(xsimd::min(along(ray.exitAt, 0), along(ray.exitAt, 1)),
                                 xsimd::min(along(ray.exitAt, 2), Wide(reach)));
    entry.store_unaligned(unsorted + first);
    mask |= static_cast<unsigned>((entry <= exit).mask()) << first;
  }
  for (; mask; mask &= mask - 1) {
    const int slot = std::countr_zero(mask);
    unsigned place = count++;
    for (; place > 0 && entries[place - 1] < unsorted[slot]; --place) {
      children[place] = children[place - 1];
      entries[place] = entries[place - 1];
    }
    children[place] = node.children[slot];
    entries[place] = unsorted[slot];
  }
  return count;
#endif
}

// A bit for each triangle that the ray may hit within `reach`.
[[gnu::always_inline]] inline unsigned lanesHit(const TrianglePacket& packet, const FloatRay& ray, float reach) {
  const auto row = [&](int plane, int index) { return Four::load_unaligned(packet.planes[plane][index]); };
  const auto along = [&](int plane, const Four& x, const Four& y, const Four& z) {
    return row(plane, 0) * x + row(plane, 1) * y + row(plane, 2) * z;
  };
  const Four originX(ray.origin[0]), originY(ray.origin[1]), originZ(ray.origin[2]);
  const Four stepX(ray.direction[0]), stepY(ray.direction[1]), stepZ(ray.direction[2]);
  const Four perHeight = Four(1) / along(0, stepX, stepY, stepZ);
  const Four metres = (row(0, 3) - along(0, originX, originY, originZ)) * perHeight;
  const Four toleranceMetres = xsimd::abs(perHeight) * kSeal;
  const Four x = originX + stepX * metres, y = originY + stepY * metres, z = originZ + stepZ * metres;
  const auto isInside =
      (along(1, x, y, z) >= row(1, 3)) & (along(2, x, y, z) >= row(2, 3)) & (along(3, x, y, z) >= row(3, 3));
  return static_cast<unsigned>(
      (isInside & (metres + toleranceMetres >= Four(0)) & (metres - toleranceMetres <= Four(reach))).mask());
}

}  // namespace earshot::rays::EARSHOT_ISA
