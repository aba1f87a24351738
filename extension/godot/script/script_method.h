// A script function that Godot calls as a method, by Variants or by typed pointers.
#pragma once

#include <optional>

#include "godot/script/realm.h"

namespace earshot::bridge {

// A property, argument or result, read from the script's ValueInfo.
struct ValueInfo {
  explicit ValueInfo(const Value& info);
  // Points into this object.
  GDExtensionPropertyInfo forGodot() const;

  VariantType type;
  StringName name;
  StringName className;
  uint32_t hint;
  String hintString;
  uint32_t usage;
  // The script gets a wrapper of Godot's own value, and not a converted copy.
  bool isOpaque;
};

std::vector<ValueInfo> readValueInfos(const Value& list);
std::vector<GDExtensionPropertyInfo> forGodot(const std::vector<ValueInfo>& infos);

class ScriptMethod {
 public:
  explicit ScriptMethod(const Value& info);

  const StringName& name() const { return name_; }
  void registerIn(const StringName& className);
  void callWithPointers(const PinnedValue& self, const GDExtensionConstTypePtr* arguments,
                        GDExtensionTypePtr result) const;

 private:
  void callWithVariants(const PinnedValue& self, std::span<const Variant* const> arguments, Variant& result,
                        GDExtensionCallError& error) const;
  Variant invoke(const PinnedValue& self, std::span<const Variant> arguments) const;

  StringName name_;
  PinnedValue function_;
  std::vector<ValueInfo> arguments_;
  std::vector<Variant> defaults_;
  std::optional<ValueInfo> result_;
  bool isConst_;
};

// What Godot holds as the instance of a script class.
struct ScriptInstance {
  const struct ScriptClass& scriptClass;
  GDObjectInstanceID id = 0;
  PinnedValue self{{}};
};

}  // namespace earshot::bridge
