// Owning wrappers for Godot's opaque values, as laid out in a 64-bit, single-precision engine.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "godot/api/godot_api.h"

namespace earshot::bridge {

using VariantType = GDExtensionVariantType;

// A String or a StringName: both are one pointer.
template <VariantType kType>
class Text {
 public:
  Text() = default;
  explicit Text(std::string_view utf8) {
    const auto length = static_cast<GDExtensionInt>(utf8.size());
    if constexpr (kType == GDEXTENSION_VARIANT_TYPE_STRING) {
      godot.string_new_with_utf8_chars_and_len2(&data_, utf8.data(), length);
    } else {
      godot.string_name_new_with_utf8_chars_and_len(&data_, utf8.data(), length);
    }
  }
  Text(Text&& other) noexcept { std::swap(data_, other.data_); }
  Text& operator=(Text&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Text() {
    if (data_) godot.variant_get_ptr_destructor(kType)(&data_);
  }

  void* ptr() const { return const_cast<void**>(&data_); }
  // Equal StringNames share their data.
  const void* identity() const { return data_; }
  bool is(GDExtensionConstStringNamePtr other) const { return data_ == *static_cast<void* const*>(other); }

 private:
  void* data_ = nullptr;
};

using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using StringName = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other) { godot.variant_new_copy(this, &other); }
  Variant(Variant&& other) noexcept { std::swap(bytes_, other.bytes_); }
  Variant& operator=(Variant other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Variant() {
    if (!isPlain()) godot.variant_destroy(this);
  }

  // From a value of that type as a pointer call passes it. NIL means that it is a Variant already.
  static Variant from(VariantType type, const void* value);
  static Variant ofInt(int64_t value) { return from(GDEXTENSION_VARIANT_TYPE_INT, &value); }
  static Variant ofObject(GDExtensionObjectPtr object) { return from(GDEXTENSION_VARIANT_TYPE_OBJECT, &object); }
  static Variant ofString(std::string_view text) { return from(GDEXTENSION_VARIANT_TYPE_STRING, String(text).ptr()); }
  static Variant ofName(GDExtensionConstStringNamePtr name) { return from(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name); }
  static Variant singleton(std::string_view name) {
    return ofObject(godot.global_get_singleton(StringName(name).ptr()));
  }
  static Variant ofBytes(std::span<const uint8_t> bytes);
  static Variant empty(VariantType type);

  VariantType type() const {
    int32_t tag;
    std::memcpy(&tag, bytes_, sizeof tag);
    return static_cast<VariantType>(tag);
  }
  // Throws where Godot has no such conversion.
  Variant convertedTo(VariantType target) const;
  // Constructs a copy of the value in uninitialised memory.
  void copyTo(void* value) const { godot.variantTo[type()](value, const_cast<Variant*>(this)); }
  template <typename Plain>
  Plain as() const {
    Plain value{};
    copyTo(&value);
    return value;
  }
  std::string text() const;
  // Zero for anything but an object.
  GDObjectInstanceID objectId() const { return godot.variant_get_object_instance_id(this); }
  // Null for an object that has been freed.
  GDExtensionObjectPtr object() const;

  // Of an array or a dictionary. Nil where it has none.
  Variant at(const Variant& key) const;

  // Both throw when the method is missing or refuses its arguments.
  Variant call(const StringName& method, std::span<const Variant> arguments);
  Variant call(std::string_view method, std::initializer_list<Variant> arguments = {});

 private:
  // True if it owns nothing, and so needs no destructor.
  bool isPlain() const {
    return type() <= GDEXTENSION_VARIANT_TYPE_FLOAT || type() == GDEXTENSION_VARIANT_TYPE_VECTOR3;
  }

  // The type comes first. All zero is nil.
  uint64_t bytes_[3] = {};
};

std::string nameOf(VariantType type);

// A method that is called by pointer, which skips Godot's look-up and its checks: the object must be of the class.
// Integers are int64_t, and the result must be a type that owns nothing.
template <typename Signature>
class BoundMethod;

template <typename Result, typename... Arguments>
class BoundMethod<Result(Arguments...)> {
 public:
  BoundMethod(std::string_view className, std::string_view name, int64_t hash)
      : bind_(godot.classdb_get_method_bind(StringName(className).ptr(), StringName(name).ptr(), hash)) {}

  Result operator()(GDExtensionObjectPtr object, const Arguments&... arguments) const {
    const GDExtensionConstTypePtr pointers[] = {&arguments..., nullptr};
    if constexpr (std::is_void_v<Result>) {
      godot.object_method_bind_ptrcall(bind_, object, pointers, nullptr);
    } else {
      Result result{};
      godot.object_method_bind_ptrcall(bind_, object, pointers, &result);
      return result;
    }
  }

 private:
  GDExtensionMethodBindPtr bind_;
};

// The arguments of a BoundMethod's constructor. tools/codegen/bindings.ts lists the methods that have a hash.
#define EARSHOT_METHOD(className, name) #className, #name, hashes::className##_##name

// A PackedByteArray, held so that its bytes can be read in place.
class PackedBytes {
 public:
  explicit PackedBytes(Variant&& packed) : size_(packed.call("size").as<int64_t>()) { packed.copyTo(array); }
  PackedBytes(const PackedBytes&) = delete;
  PackedBytes& operator=(const PackedBytes&) = delete;
  ~PackedBytes() { godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY)(array); }

  std::span<const uint8_t> bytes() const {
    return {size_ ? godot.packed_byte_array_operator_index_const(array, 0) : nullptr, size_};
  }

  uint64_t array[2] = {};

 private:
  size_t size_;
};

// Godot marks this in the top bit of an id.
inline bool isRefCounted(GDObjectInstanceID id) { return id >> 63; }

// Makes an object of a native class and attaches the instance of an extension class to it.
GDExtensionObjectPtr constructExtended(const StringName& nativeBase, const StringName& className, void* instance);
void notifyPostInitialize(GDExtensionObjectPtr object);

}  // namespace earshot::bridge
