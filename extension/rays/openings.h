// The doorways and corners on the way from a source to a listener, at which a few rays are best aimed.
#pragma once

#include <optional>

#include "rays/cast.h"

namespace earshot::rays {

// A disc in the plane of the wall that it is in.
struct Opening {
  static constexpr double kRadiusMetres = 1.3;
  static constexpr double kArea = kPi * kRadiusMetres * kRadiusMetres;

  // How far along the ray it goes through, forwards.
  std::optional<double> metresAlong(const Ray& ray) const {
    const double cosine = dot(ray.direction, forwards), metres = dot(centre - ray.origin, forwards) / cosine;
    const bool isThrough = cosine > 0 && metres > 0 && metres < ray.length;
    return isThrough && distance(ray.at(metres), centre) < kRadiusMetres ? std::optional(metres) : std::nullopt;
  }

  Vec3 centre, forwards;
};

// `way` runs from the source, round any bends, to the listener.
std::vector<Opening> findOpenings(const View& view, std::span<const Vec3> way);

}  // namespace earshot::rays
