// Asks Godot once for each class, and keeps a list of children for each level of a walk.
#include "godot/scene/node_classes.h"

#include "method_hashes.h"

namespace earshot::bridge {

int ClassSorter::sort(GDExtensionObjectPtr object) {
  StringName name;
  godot.object_get_class_name(object, godot.library, name.ptr());
  const void* identity = name.identity();
  if (const auto found = known_.find(identity); found != known_.end()) return found->second.second;
  Variant value = Variant::ofObject(object);
  int index = 0;
  while (index < std::ssize(classNames_) &&
         !value.call("is_class", {Variant::ofString(classNames_[index])}).as<GDExtensionBool>())
    ++index;
  known_.try_emplace(identity, std::move(name), index);
  return index;
}

void TreeWalk::begin(GDExtensionObjectPtr root) {
  Variant only = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
  only.call("push_back", {Variant::ofObject(root)});
  levels_.push_back({std::move(only)});
}

GDExtensionObjectPtr TreeWalk::next() {
  static const BoundMethod<int64_t(GDExtensionBool)> childCount(EARSHOT_METHOD(Node, get_child_count));
  Variant child;
  GDExtensionBool isValid = false, isPastEnd = false;
  godot.variant_get_indexed(&levels_.back().children, levels_.back().next++, &child, &isValid, &isPastEnd);
  if (isPastEnd) levels_.pop_back();
  const GDExtensionObjectPtr node = isPastEnd ? nullptr : child.object();
  if (!isInTree(node)) return nullptr;
  if (const GDExtensionBool withInternal = true; childCount(node, withInternal) > 0) {
    const Variant argument = Variant::from(GDEXTENSION_VARIANT_TYPE_BOOL, &withInternal);
    levels_.push_back({child.call(getChildren_, {&argument, 1})});
  }
  return node;
}

GDExtensionObjectPtr parentOf(GDExtensionObjectPtr node) {
  static const BoundMethod<GDExtensionObjectPtr()> parent(EARSHOT_METHOD(Node, get_parent));
  return parent(node);
}

bool isInTree(GDExtensionObjectPtr node) {
  static const BoundMethod<GDExtensionBool()> isInsideTree(EARSHOT_METHOD(Node, is_inside_tree));
  return node && isInsideTree(node);
}

Variant nodeHandler(std::function<void(GDExtensionObjectPtr)> handle) {
  using Handle = decltype(handle);
  GDExtensionCallableCustomInfo2 info{};
  info.callable_userdata = new Handle(std::move(handle));
  info.token = godot.library;
  info.call_func = [](void* held, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                      GDExtensionVariantPtr, GDExtensionCallError* error) {
    error->error = GDEXTENSION_CALL_OK;
    const GDExtensionObjectPtr node = count == 1 ? static_cast<const Variant*>(arguments[0])->object() : nullptr;
    if (node) (*static_cast<Handle*>(held))(node);
  };
  info.free_func = [](void* held) { delete static_cast<Handle*>(held); };
  uint64_t callable[2] = {};
  godot.callable_custom_create2(callable, &info);
  Variant result = Variant::from(GDEXTENSION_VARIANT_TYPE_CALLABLE, callable);
  godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_CALLABLE)(callable);
  return result;
}

}  // namespace earshot::bridge
