// A script value copied out of one runtime, to be rebuilt in another. Handles are shared, not copied.
#pragma once

#include <variant>

#include "godot/script/script_engine.h"

namespace earshot::bridge {

struct Message {
  struct TypedArray {
    Element element;
    std::vector<uint8_t> bytes;
  };
  using List = std::vector<Message>;
  using Record = std::vector<std::pair<std::string, Message>>;

  static Message from(const Value& value);
  Value rebuild(ScriptEngine& engine) const;

  std::variant<std::monostate, bool, double, std::string, std::shared_ptr<Shared>, TypedArray, List, Record> content;
};

}  // namespace earshot::bridge
