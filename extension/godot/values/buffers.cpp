// Wraps the packed arrays that a Godot method returns as Buffers for the kernels.
#include "godot/values/buffers.h"

#include "godot/values/marshal.h"

namespace earshot::bridge {
namespace {

// Packed arrays are copied on write, so this reference keeps its contents as they are.
class PackedBuffer final : public Buffer {
 public:
  // Anything but a packed array of bytes, 32-bit numbers or Vector3s is empty.
  explicit PackedBuffer(Variant packed) : type_(packed.type()) {
    const auto lend = [&](Element kind, size_t perItem, auto firstItem) {
      count = packed.call("size").as<int64_t>() * perItem;
      if (count == 0) return;
      packed.copyTo(array_);
      element = kind;
      data = firstItem(array_, 0);
    };
    if (type_ == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY)
      lend(Element::bytes, 1, godot.packed_byte_array_operator_index_const);
    if (type_ == GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY)
      lend(Element::int32, 1, godot.packed_int32_array_operator_index_const);
    if (type_ == GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY)
      lend(Element::float32, 1, godot.packed_float32_array_operator_index_const);
    if (type_ == GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY)
      lend(Element::float32, 3, godot.packed_vector3_array_operator_index_const);
  }
  PackedBuffer(const PackedBuffer&) = delete;
  PackedBuffer& operator=(const PackedBuffer&) = delete;
  ~PackedBuffer() override {
    if (count > 0) godot.variant_get_ptr_destructor(type_)(array_);
  }

 private:
  VariantType type_;
  uint64_t array_[2] = {};
};

}  // namespace

void installBuffers(ScriptEngine& engine) {
  engine.define("borrow", [&engine](std::span<const Value> arguments) {
    std::vector<Variant> values;
    for (const Value& value : arguments[2].items()) values.push_back(toVariant(value));
    const Variant result = toVariant(arguments[0]).call(StringName(arguments[1].text()), values);
    const Value buffers(engine.context(), JS_NewArray(engine.context()));
    uint32_t index = 0;
    for (const Value& key : arguments[3].items()) {
      const Variant packed = key.isNullish() ? result : result.at(toVariant(key));
      const bool isPlain =
          packed.type() == GDEXTENSION_VARIANT_TYPE_INT || packed.type() == GDEXTENSION_VARIANT_TYPE_AABB;
      buffers.setAt(index++, isPlain ? toScript(packed) : engine.wrapHandle(std::make_shared<PackedBuffer>(packed)));
    }
    return buffers;
  });
  static constexpr ScriptFunction kFunctions[] = {
      {"bufferLength", [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<Buffer>(0)->count)); }},
  };
  engine.define(kFunctions);
}

}  // namespace earshot::bridge
