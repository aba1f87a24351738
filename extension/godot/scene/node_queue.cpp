// Notes nodes as the tree signals them, finds their bounds later, and sorts them along a Morton curve.
#include "godot/scene/node_queue.h"

#include "method_hashes.h"

namespace earshot::bridge {
namespace {

// In the order of the sorter's classes.
enum NodeClass { kShape, kPolygon, kBody, kMesh, kCsg, kMultiMesh, kGridMap, kOtherVisual, kJoint, kOther };

// The low bits of an id are its slot, which no other living object has.
constexpr uint64_t kSlotMask = (1 << 24) - 1;

uint64_t mortonCodeOf(const rays::Vec3& cells) {
  constexpr int kBits = 21;
  constexpr double kHalf = 1 << (kBits - 1);
  uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // A third of the way along, no large cell of the curve has a border at the origin, where most levels have their
    // floor.
    const auto cell = static_cast<uint64_t>(std::clamp(cells[axis] + kHalf * 2 / 3, 0.0, 2 * kHalf - 1));
    for (int bit = 0; bit < kBits; ++bit) code |= (cell >> bit & 1) << (3 * bit + axis);
  }
  return code;
}

// Empty where it does not say. CSG does not in its first frame, nor a MultiMesh without a renderer.
std::optional<rays::Box> boundsOfVisual(GDExtensionObjectPtr node, int nodeClass) {
  static const BoundMethod<std::array<float, 6>()> aabbOf(EARSHOT_METHOD(VisualInstance3D, get_aabb));
  const std::array<float, 6> aabb = aabbOf(node);
  const rays::Vec3 low = rays::Vec3::read(aabb.data()), size = rays::Vec3::read(&aabb[3]);
  if (nodeClass != kMesh && length(size) == 0) return std::nullopt;
  rays::Box box;
  box.grow(low, 0);
  box.grow(low + size, 0);
  return box;
}

}  // namespace

NodeQueue::Slot& NodeQueue::slotOf(GDObjectInstanceID id) {
  if ((id & kSlotMask) >= slots_.size()) slots_.resize((id & kSlotMask) + 1);
  Slot& slot = slots_[id & kSlotMask];
  if (slot.id != id) {
    release(slot);
    slot = {id};
  }
  return slot;
}

void NodeQueue::release(Slot& slot) {
  if (slot.arrival < 0) return;
  Arrival& arrival = arrivals_[slot.arrival];
  untaken_ -= arrival.state != State::taken;
  unsurveyedCount_ -= arrival.state == State::unsurveyed;
  near_ -= arrival.isNear;
  arrival = {};
  unused_.push_back(std::exchange(slot.arrival, -1));
  if (unused_.size() < arrivals_.size()) return;
  arrivals_.clear();
  unused_.clear();
  unsurveyed_.clear();
  first_.clear();
  byPlace_.clear();
  bodies_->forgetBounds();
}

void NodeQueue::noteChildOf(GDExtensionObjectPtr node, int nodeClass) {
  if (nodeClass > kCsg) return;
  // A whole CSG tree is the one mesh of its root.
  for (GDExtensionObjectPtr parent = parentOf(node); parent; parent = parentOf(parent)) {
    const int parentClass = classes_.sort(parent);
    if (parentClass < kBody || parentClass > kGridMap) return;
    const Slot& slot = slotOf(idOf(parent));
    const bool isListed = !editedParents_.empty() && editedParents_.back() == slot.id;
    if (slot.isKnown && !isListed) editedParents_.push_back(slot.id);
    if (parentClass != kCsg) return;
  }
}

void NodeQueue::nodeAdded(GDExtensionObjectPtr node) {
  const int nodeClass = classes_.sort(node);
  noteChildOf(node, nodeClass);
  Slot& slot = slotOf(idOf(node));
  returns_ += slot.isKnown;
  if (nodeClass < kBody || nodeClass == kOther || slot.arrival >= 0) return;
  if (unused_.empty()) {
    slot.arrival = static_cast<int32_t>(arrivals_.size());
    arrivals_.emplace_back();
  } else {
    slot.arrival = unused_.back();
    unused_.pop_back();
  }
  arrivals_[slot.arrival] = {.id = slot.id, .bounds = {}, .state = State::unsurveyed};
  ++untaken_;
  ++unsurveyedCount_;
  // Nobody surveys while nothing listens, and nodes come and go all the same.
  if (unsurveyed_.size() > 2 * arrivals_.size()) {
    unsurveyed_.clear();
    for (int32_t index = 0; index < std::ssize(arrivals_); ++index) unsurveyed_.push_back(index);
  }
  unsurveyed_.push_back(slot.arrival);
}

void NodeQueue::nodeRemoved(GDExtensionObjectPtr node) {
  knownParent_ = nullptr;
  Slot& slot = slotOf(idOf(node));
  release(slot);
  // Its children have just left.
  if (!editedParents_.empty() && editedParents_.back() == slot.id) editedParents_.pop_back();
  if (slot.isKnown) removed_.push_back(slot.id);
  noteChildOf(node, classes_.sort(node));
}

void NodeQueue::locate(Arrival& arrival, GDExtensionObjectPtr node) {
  const int nodeClass = classes_.sort(node);
  const rays::Transform place = placeOf(node).value_or(rays::Transform());
  arrival.bounds = {isFinite(place.origin) ? place.origin : rays::Vec3(), -1};
  if (nodeClass > kGridMap) return;
  const std::optional<rays::Box> box = nodeClass == kBody      ? bodies_->boundsOf(node)
                                       : nodeClass == kGridMap ? std::nullopt
                                                               : boundsOfVisual(node, nodeClass);
  if (!box) {
    arrival.bounds.radius = arrival.reach = rays::kInfinity;
    return;
  }
  const rays::Vec3 low = rays::Vec3::read(box->low), high = rays::Vec3::read(box->high), half = (high - low) * 0.5;
  const Sphere bounds{place.apply(low + half),
                      length(rays::Vec3{half.x * length(place.x), half.y * length(place.y), half.z * length(place.z)})};
  if (!isFinite(bounds.centre) || !std::isfinite(bounds.radius)) return;
  arrival.bounds = bounds;
  arrival.reach = static_cast<float>(distance(bounds.centre, place.origin) + bounds.radius);
}

bool NodeQueue::isNear(const Line& line, const Sphere& bounds) const {
  const double reach = std::clamp(distance(line.from, line.to), limits.leastReach, limits.mostReach);
  return bounds.radius >= 0 && line.distanceTo(bounds) < reach;
}

bool NodeQueue::survey(const Focus& focus, int count) {
  for (; count > 0 && !walk_.isOver(); --count) {
    if (const GDExtensionObjectPtr node = walk_.next(); node && !slotOf(idOf(node)).isKnown) nodeAdded(node);
  }
  for (; count > 0 && !unsurveyed_.empty(); --count) {
    const int32_t index = unsurveyed_.front();
    unsurveyed_.pop_front();
    Arrival& arrival = arrivals_[index];
    if (arrival.state != State::unsurveyed) continue;
    const GDExtensionObjectPtr node = godot.object_get_instance_from_id(arrival.id);
    // The tree's signals may have been blocked.
    if (!isInTree(node)) {
      release(slotOf(arrival.id));
      continue;
    }
    locate(arrival, node);
    arrival.state = State::waiting;
    --unsurveyedCount_;
    arrival.isNear = focus.distanceTo(arrival.bounds, limits.mostReach) < limits.mostReach &&
                     std::ranges::any_of(focus.lines, [&](const Line& line) { return isNear(line, arrival.bounds); });
    near_ += arrival.isNear;
    if (arrival.isNear || arrivals_.size() <= limits.unsortedCount) {
      first_.push_back(index);
    } else {
      byPlace_[mortonCodeOf(arrival.bounds.centre * (1 / limits.cell))].push_back(index);
    }
  }
  return walk_.isOver() && unsurveyedCount_ == 0;
}

bool NodeQueue::markNear(const Line& line) {
  bool isAny = unsurveyedCount_ > 0 || !walk_.isOver();
  const double reach = limits.mostReach + distance(line.from, line.to);
  int32_t index = -1;
  for (Arrival& arrival : arrivals_) {
    ++index;
    const rays::Vec3 away = arrival.bounds.centre - line.from;
    const double limit = reach + arrival.bounds.radius;
    if (arrival.state < State::waiting || dot(away, away) > limit * limit || !isNear(line, arrival.bounds)) continue;
    isAny = true;
    if (std::exchange(arrival.isNear, true)) continue;
    ++near_;
    if (arrival.state == State::waiting) first_.push_back(index);
  }
  return isAny;
}

std::optional<NodeQueue::Taken> NodeQueue::take(bool firstOnly) {
  while (!first_.empty() || (!firstOnly && !byPlace_.empty())) {
    int32_t index;
    if (first_.empty()) {
      std::vector<int32_t>& inPlace = byPlace_.begin()->second;
      index = inPlace.back();
      inPlace.pop_back();
      if (inPlace.empty()) byPlace_.erase(byPlace_.begin());
    } else {
      index = first_.front();
      first_.pop_front();
    }
    Arrival& arrival = arrivals_[index];
    if (arrival.state != State::waiting) continue;
    const GDExtensionObjectPtr node = godot.object_get_instance_from_id(arrival.id);
    if (!isInTree(node)) {
      release(slotOf(arrival.id));
      continue;
    }
    arrival.state = State::taken;
    --untaken_;
    const Taken taken{node, arrival.reach, std::exchange(slotOf(arrival.id).isKnown, true)};
    const GDExtensionObjectPtr parent = parentOf(node);
    if (std::exchange(knownParent_, parent) == parent) return taken;
    for (GDExtensionObjectPtr above = parent; above; above = parentOf(above)) slotOf(idOf(above)).isKnown = true;
    return taken;
  }
  return std::nullopt;
}

void NodeQueue::finish(GDObjectInstanceID id) {
  if ((id & kSlotMask) >= slots_.size()) return;
  Slot& slot = slots_[id & kSlotMask];
  if (slot.id == id && slot.arrival >= 0 && arrivals_[slot.arrival].state == State::taken) release(slot);
}

GDObjectInstanceID NodeQueue::takeRemoved() {
  while (!removed_.empty()) {
    const GDObjectInstanceID id = removed_.front();
    removed_.pop_front();
    if (isInTree(godot.object_get_instance_from_id(id))) continue;
    if (Slot& slot = slots_[id & kSlotMask]; slot.id == id) slot.isKnown = false;
    return id;
  }
  return 0;
}

GDObjectInstanceID NodeQueue::takeEditedParent() {
  if (editedParents_.empty()) return 0;
  const GDObjectInstanceID id = editedParents_.back();
  editedParents_.pop_back();
  return id;
}

}  // namespace earshot::bridge
