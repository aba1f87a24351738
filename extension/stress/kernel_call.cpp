// A script call whose arguments come straight from C++.
#include "stress/kernel_call.h"

#include "bindings/propagation/functions.h"

namespace earshot::stress {
namespace {

class DirectCall final : public ScriptCall {
 public:
  explicit DirectCall(std::span<const Argument> arguments) : arguments_(arguments) {}

  double number(int index) override { return std::get<double>(arguments_[index]); }
  void returnNumber(double value) override { result.number = value; }
  void returnHandle(Handle value) override { result.handle = std::move(value); }

  Result result;

 private:
  template <typename T>
  RawArray rawOf(int index) const {
    const auto values = std::get<std::span<T>>(arguments_[index]);
    return {values.data(), values.size()};
  }

  RawArray rawArray(int index, Element element) override {
    return element == Element::bytes     ? rawOf<uint8_t>(index)
           : element == Element::float32 ? rawOf<float>(index)
                                         : rawOf<double>(index);
  }
  Handle shared(int index) override { return std::get<Handle>(arguments_[index]); }
  Handles sharedList(int index) override { return std::get<Handles>(arguments_[index]); }

  std::span<const Argument> arguments_;
};

}  // namespace

Result callKernel(std::string_view name, std::initializer_list<Argument> arguments) {
  for (const ScriptFunction& kernel : rays::kernels()) {
    if (name != kernel.name) continue;
    DirectCall call(arguments);
    kernel.run(call);
    return call.result;
  }
  throw std::logic_error("there is no kernel " + std::string(name));
}

}  // namespace earshot::stress
