// How kernels are offered to a script engine, so that QuickJS and Node run the same bindings.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace earshot {

// A native object that scripts hold as an opaque handle. Handles may cross threads.
struct Shared {
  virtual ~Shared() = default;
};

enum class Element { bytes, int32, float32, float64 };

inline size_t bytesOf(Element element) { return element == Element::bytes ? 1 : element == Element::float64 ? 8 : 4; }

// An array that its owner lends to kernels without a copy. It does not change while it is lent.
struct Buffer : Shared {
  template <typename T>
  std::span<const T> as(Element wanted) const {
    if (count > 0 && element != wanted) throw std::invalid_argument("a buffer is not of the right kind");
    return {static_cast<const T*>(data), count};
  }

  Element element = Element::bytes;
  const void* data = nullptr;
  size_t count = 0;
};

// The arguments and the result of one call. A wrong argument throws, and the script gets the exception.
class ScriptCall {
 public:
  virtual ~ScriptCall() = default;

  virtual double number(int index) = 0;
  int integer(int index) { return static_cast<int>(number(index)); }

  // Typed arrays are borrowed, not copied: a kernel writes its results into them.
  std::span<uint8_t> bytes(int index) { return array<uint8_t>(index, Element::bytes, 0); }
  std::span<int32_t> ints(int index, size_t least = 0) { return array<int32_t>(index, Element::int32, least); }
  std::span<float> floats(int index, size_t least = 0) { return array<float>(index, Element::float32, least); }
  std::span<double> doubles(int index, size_t least = 0) { return array<double>(index, Element::float64, least); }

  template <typename T>
  std::shared_ptr<T> handle(int index) {
    return cast<T>(shared(index), index);
  }

  // A plain array of handles.
  template <typename T>
  std::vector<std::shared_ptr<T>> handles(int index) {
    std::vector<std::shared_ptr<T>> result;
    for (const auto& item : sharedList(index)) result.push_back(cast<T>(item, index));
    return result;
  }

  virtual void returnNumber(double value) = 0;
  virtual void returnHandle(std::shared_ptr<Shared> value) = 0;

 protected:
  struct RawArray {
    void* data = nullptr;
    size_t length = 0;
  };

  virtual RawArray rawArray(int index, Element element) = 0;
  virtual std::shared_ptr<Shared> shared(int index) = 0;
  virtual std::vector<std::shared_ptr<Shared>> sharedList(int index) = 0;

  [[noreturn]] static void refuse(int index, const std::string& why) {
    throw std::invalid_argument("argument " + std::to_string(index + 1) + " " + why);
  }

 private:
  template <typename T>
  std::span<T> array(int index, Element element, size_t least) {
    const RawArray raw = rawArray(index, element);
    if (raw.length < least) refuse(index, "has fewer than " + std::to_string(least) + " elements");
    return {static_cast<T*>(raw.data), raw.length};
  }

  template <typename T>
  static std::shared_ptr<T> cast(const std::shared_ptr<Shared>& item, int index) {
    auto result = std::dynamic_pointer_cast<T>(item);
    if (!result) refuse(index, "is not a handle of the right kind");
    return result;
  }
};

struct ScriptFunction {
  const char* name;
  void (*run)(ScriptCall&);
};

}  // namespace earshot
