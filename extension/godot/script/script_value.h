// An owned QuickJS value, and the conversion between C++ exceptions and script ones.
#pragma once

#include <quickjs.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/script_call.h"

namespace earshot::bridge {

// Thrown where QuickJS already holds the exception.
struct PendingException {};

class Value {
 public:
  Value() = default;
  // Takes over a value that a QuickJS function returned.
  Value(JSContext* context, JSValue value) : context_(context), value_(value) {
    if (JS_IsException(value)) throw PendingException{};
  }
  static Value borrow(JSContext* context, JSValueConst value) { return {context, JS_DupValue(context, value)}; }
  Value(const Value& other)
      : context_(other.context_), value_(context_ ? JS_DupValue(context_, other.value_) : other.value_) {}
  Value(Value&& other) noexcept : context_(other.context_), value_(other.release()) {}
  Value& operator=(Value other) noexcept {
    std::swap(context_, other.context_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Value() {
    if (context_) JS_FreeValue(context_, value_);
  }

  JSContext* context() const { return context_; }
  JSValueConst raw() const { return value_; }
  JSValue release() {
    context_ = nullptr;
    return std::exchange(value_, JS_UNDEFINED);
  }

  bool isNullish() const { return JS_IsUndefined(value_) || JS_IsNull(value_); }
  bool truth() const { return JS_ToBool(context_, value_) > 0; }
  double number() const;
  int integer() const { return static_cast<int>(number()); }
  std::string text() const;

  Value operator[](const char* name) const { return {context_, JS_GetPropertyStr(context_, value_, name)}; }
  void set(const char* name, Value item) const {
    JS_DefinePropertyValueStr(context_, value_, name, item.release(), JS_PROP_C_W_E);
  }
  void setAt(uint32_t index, Value item) const { JS_SetPropertyUint32(context_, value_, index, item.release()); }
  std::vector<Value> items() const;
  std::vector<std::pair<std::string, Value>> entries() const;

  // Throws unless this is a typed array of one of the four elements.
  std::pair<Element, std::span<uint8_t>> typedArray() const;
  bool isTypedArray() const { return JS_GetTypedArrayType(value_) >= 0; }

  Value call(const Value& self, std::span<const Value> arguments) const;

 private:
  JSContext* context_ = nullptr;
  JSValue value_ = JS_UNDEFINED;
};

Value newText(JSContext* context, const std::string& text);
Value newTypedArray(JSContext* context, Element element, std::span<const uint8_t> bytes);

// Runs the body of a native function, and hands what it throws to the script.
template <typename Body>
JSValue guarded(JSContext* context, const char* name, const Body& body) {
  try {
    return body().release();
  } catch (const PendingException&) {
    return JS_EXCEPTION;
  } catch (const std::exception& error) {
    return JS_ThrowTypeError(context, "%s: %s", name, error.what());
  }
}

}  // namespace earshot::bridge
