// Tells which of some classes an object is of, and walks the scene tree, both without a script.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "godot/api/variant.h"

namespace earshot::bridge {

class ClassSorter {
 public:
  explicit ClassSorter(std::vector<std::string> classNames) : classNames_(std::move(classNames)) {}

  // The index of the first class that it is of or inherits, or else their count.
  int sort(GDExtensionObjectPtr object);

 private:
  std::vector<std::string> classNames_;
  std::unordered_map<const void*, std::pair<StringName, int>> known_;
};

// Visits a node and all below it that are in the tree, parents first. The tree may be edited between two steps.
class TreeWalk {
 public:
  void begin(GDExtensionObjectPtr root);
  bool isOver() const { return levels_.empty(); }
  // Null for a node that has left, and for a step that only goes back up.
  GDExtensionObjectPtr next();

 private:
  struct Level {
    Variant children;
    int64_t next = 0;
  };
  std::vector<Level> levels_;
  StringName getChildren_{"get_children"};
};

GDExtensionObjectPtr parentOf(GDExtensionObjectPtr node);
bool isInTree(GDExtensionObjectPtr node);
inline GDObjectInstanceID idOf(GDExtensionObjectPtr object) {
  return object ? godot.object_get_instance_id(object) : 0;
}

// A Callable for a signal whose one argument is a node. It enters no script engine, and must not throw.
Variant nodeHandler(std::function<void(GDExtensionObjectPtr node)> handle);

}  // namespace earshot::bridge
