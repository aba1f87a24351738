// A packed array of Godot's, held so that its items can be read in place.
#pragma once

#include "godot/api/variant.h"
#include "method_hashes.h"

namespace earshot::bridge {

template <VariantType kType, typename Item>
class PackedArray {
 public:
  // Empty, for a call by pointer to fill.
  PackedArray() = default;
  // Empty where the value is of another type.
  explicit PackedArray(const Variant& packed) {
    if (packed.type() == kType) packed.copyTo(data_);
  }
  PackedArray(PackedArray&& other) noexcept { std::swap(data_, other.data_); }
  ~PackedArray() { godot.variant_get_ptr_destructor(kType)(data_); }

  std::span<const Item> items() const {
    // The hash is that of a signature, which is the same for every packed array.
    static const auto sizeOf =
        godot.variant_get_ptr_builtin_method(kType, StringName("size").ptr(), hashes::PackedVector2Array_size);
    int64_t size = 0;
    sizeOf(const_cast<uint64_t*>(data_), nullptr, &size, 0);
    return {size ? static_cast<const Item*>(first()) : nullptr, static_cast<size_t>(size)};
  }

 private:
  const void* first() const {
    if (kType == GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY)
      return godot.packed_int32_array_operator_index_const(data_, 0);
    if (kType == GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY)
      return godot.packed_float32_array_operator_index_const(data_, 0);
    return godot.packed_vector3_array_operator_index_const(data_, 0);
  }

  uint64_t data_[2] = {};
};

using PackedInts = PackedArray<GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, int32_t>;
using PackedFloats = PackedArray<GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, float>;
using PackedPoints = PackedArray<GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, std::array<float, 3>>;

}  // namespace earshot::bridge
