// Script functions that decode samples and set up a convolution.
#include "bindings/dsp/convolution_functions.h"

#include <bit>

#include "dsp/convolution/effect.h"
#include "dsp/convolution/resample.h"
#include "layouts.h"

namespace earshot::convolution {
namespace {

namespace Kind = layout::SampleKind;

void decodeSamples(ScriptCall& call) {
  const std::span<const uint8_t> bytes = call.bytes(0);
  const std::span<float> samples = call.floats(1);
  const int stride = call.integer(2), width = call.integer(3), kind = call.integer(4);
  const bool isBigEndian = call.integer(5) != 0;
  if (samples.empty()) return;
  if (width < 1 || width > 8 || stride < width || (samples.size() - 1) * stride + width > bytes.size()) {
    throw std::invalid_argument("the samples do not fit their bytes");
  }
  for (size_t i = 0; i < samples.size(); ++i) {
    uint64_t bits = 0;
    for (int byte = 0; byte < width; ++byte) {
      bits |= uint64_t{bytes[i * stride + (isBigEndian ? byte : width - 1 - byte)]} << (56 - 8 * byte);
    }
    if (kind == Kind::unsignedInteger) bits ^= uint64_t{1} << 63;
    if (kind != Kind::floatingPoint) {
      samples[i] = static_cast<float>(static_cast<int64_t>(bits)) * 0x1p-63f;
    } else {
      samples[i] = width == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits >> 32))
                              : static_cast<float>(std::bit_cast<double>(bits));
    }
  }
}

// The index of the first sample that is NaN or over the limit, or −1.
void findInvalidSample(ScriptCall& call) {
  const Samples samples = call.floats(0);
  const double limit = call.number(1);
  const auto found = std::ranges::find_if(samples, [&](float sample) { return !(std::abs(sample) <= limit); });
  call.returnNumber(found == samples.end() ? -1.0 : static_cast<double>(found - samples.begin()));
}

void setResponse(ScriptCall& call) {
  const Samples left = call.floats(1);
  Samples right = call.floats(2);
  const double fromHz = call.number(3), toHz = call.number(4);
  if (!right.empty() && right.size() != left.size()) throw std::invalid_argument("the channels differ in length");
  if (!(fromHz >= 1 && toHz >= 1 && fromHz + toHz < 1e7)) throw std::invalid_argument("a rate is out of range");
  if (std::ranges::equal(left, right)) right = {};
  call.handle<Effect>(0)->setMixRate(toHz);
  call.handle<Effect>(0)->setResponse(
      std::make_shared<Response>(resampleResponse(left, fromHz, toHz), resampleResponse(right, fromHz, toHz)));
}

void setLevels(ScriptCall& call) {
  call.handle<Effect>(0)->setLevels({static_cast<float>(call.number(1)), static_cast<float>(call.number(2))});
}

constexpr ScriptFunction kFunctions[] = {
    {"decodeSamples", decodeSamples},
    {"findInvalidSample", findInvalidSample},
    {"setConvolutionResponse", setResponse},
    {"setConvolutionLevels", setLevels},
    {"updateConvolution", [](ScriptCall& call) { call.handle<Effect>(0)->update(call.integer(1), call.number(2)); }},
};

}  // namespace

std::span<const ScriptFunction> functions() { return kFunctions; }

}  // namespace earshot::convolution
