// The Node-API host for script functions, which lets vitest run the kernels.
#include "bindings/node/module.h"

#include <node_api.h>

namespace earshot {
namespace {

class NodeCall final : public ScriptCall {
 public:
  NodeCall(napi_env env, napi_callback_info info) : env_(env) {
    size_t count = kMaxArguments;
    napi_get_cb_info(env, info, &count, arguments_, nullptr, &function_);
  }

  napi_value run() {
    const auto& function = *static_cast<const ScriptFunction*>(function_);
    try {
      function.run(*this);
    } catch (const std::exception& error) {
      napi_throw_error(env_, nullptr, (std::string(function.name) + ": " + error.what()).c_str());
    }
    return result_;
  }

  double number(int index) override {
    double value = 0;
    if (napi_get_value_double(env_, arguments_[index], &value) != napi_ok) refuse(index, "is not a number");
    return value;
  }

  void returnNumber(double value) override { napi_create_double(env_, value, &result_); }

  void returnHandle(std::shared_ptr<Shared> value) override {
    const auto release = [](napi_env, void* held, void*) { delete static_cast<std::shared_ptr<Shared>*>(held); };
    napi_create_external(env_, new std::shared_ptr<Shared>(std::move(value)), release, nullptr, &result_);
  }

 private:
  RawArray rawArray(int index, Element element) override {
    constexpr napi_typedarray_type kTypes[] = {napi_uint8_array, napi_int32_array, napi_float32_array,
                                               napi_float64_array};
    napi_typedarray_type type;
    RawArray raw;
    if (napi_get_typedarray_info(env_, arguments_[index], &type, &raw.length, &raw.data, nullptr, nullptr) != napi_ok ||
        type != kTypes[static_cast<int>(element)]) {
      refuse(index, "is not a typed array of the right kind");
    }
    return raw;
  }

  std::shared_ptr<Shared> unwrap(napi_value value) const {
    void* held = nullptr;
    if (napi_get_value_external(env_, value, &held) != napi_ok) return nullptr;
    return *static_cast<std::shared_ptr<Shared>*>(held);
  }

  std::shared_ptr<Shared> shared(int index) override { return unwrap(arguments_[index]); }

  std::vector<std::shared_ptr<Shared>> sharedList(int index) override {
    uint32_t length = 0;
    if (napi_get_array_length(env_, arguments_[index], &length) != napi_ok) refuse(index, "is not an array");
    std::vector<std::shared_ptr<Shared>> list;
    for (uint32_t i = 0; i < length; ++i) {
      napi_value item = nullptr;
      napi_get_element(env_, arguments_[index], i, &item);
      list.push_back(unwrap(item));
    }
    return list;
  }

  static constexpr size_t kMaxArguments = 8;
  napi_env env_;
  napi_value arguments_[kMaxArguments] = {};
  void* function_ = nullptr;
  napi_value result_ = nullptr;
};

}  // namespace
}  // namespace earshot

NAPI_MODULE_INIT() {
  const auto call = [](napi_env callEnv, napi_callback_info info) { return earshot::NodeCall(callEnv, info).run(); };
  for (const earshot::ScriptFunction& function : earshot::scriptFunctions()) {
    napi_value value = nullptr;
    napi_create_function(env, function.name, NAPI_AUTO_LENGTH, call, const_cast<earshot::ScriptFunction*>(&function),
                         &value);
    napi_set_named_property(env, exports, function.name, value);
  }
  return exports;
}
