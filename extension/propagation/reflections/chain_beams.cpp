// Mirrors the listener along each chain.
#include "propagation/reflections/chain_beams.h"

#include <numeric>

namespace earshot::rays {
namespace {

// Added to a reflector's size. It exceeds rounding, and the slack with which the image method passes a corner.
constexpr double kSlackMetres = 1e-3;

// Of the box along the world's axes that holds a turned one.
Vec3 halfSizeOf(const Transform& pose, const Vec3& half) {
  const auto along = [&](int axis) {
    return std::abs(pose.x[axis]) * half.x + std::abs(pose.y[axis]) * half.y + std::abs(pose.z[axis]) * half.z +
           kSlackMetres;
  };
  return {along(0), along(1), along(2)};
}

// Walls at right angles give one image in either order, and the path slides from one order to the other.
// A key that ignores that order keeps its tap gliding.
uint64_t tapKeyOf(const Chain& chain, const PosedChain& posed) {
  std::array<int, kMaxOrder> sorted;
  std::iota(sorted.begin(), sorted.end(), 0);
  const auto rank = [&](int at) { return std::pair(chain.links[sorted[at]].piece, chain.links[sorted[at]].surface); };
  const auto commute = [&](int a, int b) {
    return std::abs(dot(posed.links[sorted[a]].plane.normal, posed.links[sorted[b]].plane.normal)) < 1e-4;
  };
  Chain canonical;
  for (int place = 0; place < chain.order; ++place) {
    int least = place;
    for (int index = place + 1; index < chain.order; ++index) {
      const bool canLead = commute(index, place) && (index == place + 1 || commute(index, index - 1));
      if (canLead && rank(index) < rank(least)) least = index;
    }
    for (; least > place; --least) std::swap(sorted[least], sorted[least - 1]);
    canonical.extend(chain.links[sorted[place]]);
  }
  return canonical.key;
}

bool areSame(const Vec3& a, const Vec3& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

bool areSame(const Transform& a, const Transform& b) {
  return areSame(a.origin, b.origin) && areSame(a.x, b.x) && areSame(a.y, b.y) && areSame(a.z, b.z);
}

}  // namespace

ChainBeams::ChainBeams(const World& world, std::span<const Chain> chains, const Vec3& listener) : listener_(listener) {
  beams_.reserve(chains.size());
  chains_.reserve(chains.size());
  for (size_t index = 0; index < chains.size(); ++index) add(world, chains[index], index);
}

const ChainBeams::PosedPiece& ChainBeams::pieceOf(const World& world, int32_t id) {
  const auto place = std::ranges::lower_bound(pieces_, id, {}, &PosedPiece::id);
  if (place != pieces_.end() && place->id == id) return *place;
  const Instance* instance = world.find(id);
  if (!instance) return *pieces_.insert(place, {id, nullptr, 0, {}});
  return *pieces_.insert(place,
                         {id, instance->mesh, static_cast<size_t>(instance - world.instances.data()), instance->pose});
}

void ChainBeams::add(const World& world, const Chain& chain, size_t index) {
  if (chain.order == 0) return;
  PosedChain posed{index, 0, chain.order, {}};
  Vec3 image = listener_;
  for (int link = 0; link < chain.order; ++link) {
    const PosedPiece& piece = pieceOf(world, chain.links[link].piece);
    if (!piece.mesh || chain.links[link].surface >= std::ssize(piece.mesh->surfaces)) return;
    const Surface& surface = piece.mesh->surfaces[chain.links[link].surface];
    const Plane plane = piece.pose.apply(surface.plane);
    const double side = std::copysign(1.0, plane.signedDistanceTo(image));
    image = plane.mirror(image);
    posed.links[link] = {{plane.normal * side, plane.offset * side}, image, surface.box, piece.instance};
  }
  const PosedLink& last = posed.links[chain.order - 1];
  const Transform& pose = world.instances[last.instance].pose;
  const Vec3 low = Vec3::read(last.box.low), high = Vec3::read(last.box.high);
  beams_.push_back({image, last.plane.normal, pose.apply(lerp(low, high, 0.5)) - image,
                    halfSizeOf(pose, (high - low) * 0.5), -last.plane.signedDistanceTo(image)});
  posed.tapKey = tapKeyOf(chain, posed);
  chains_.push_back(posed);
}

bool ChainBeams::fits(const World& world, const Vec3& listener) const {
  return areSame(listener, listener_) && std::ranges::all_of(pieces_, [&](const PosedPiece& piece) {
           const Instance* instance = world.find(piece.id);
           if (!instance) return !piece.mesh;
           return instance->mesh == piece.mesh &&
                  static_cast<size_t>(instance - world.instances.data()) == piece.instance &&
                  areSame(instance->pose, piece.pose);
         });
}

std::vector<const PosedChain*> ChainBeams::chainsTo(const Vec3& source) const {
  std::vector<const PosedChain*> holding(beams_.size());
  size_t count = 0;
  for (size_t index = 0; index < beams_.size(); ++index) {
    holding[count] = &chains_[index];
    count += beams_[index].holds(source);
  }
  holding.resize(count);
  return holding;
}

std::shared_ptr<const ChainBeams> ChainSet::beamsTo(const World& world, const Vec3& listener) const {
  std::unique_lock lock(beamsMutex_);
  std::shared_ptr<const ChainBeams> beams = beams_;
  lock.unlock();
  if (beams && beams->fits(world, listener)) return beams;
  beams = std::make_shared<ChainBeams>(world, chains_, listener);
  lock.lock();
  return beams_ = beams;
}

}  // namespace earshot::rays
