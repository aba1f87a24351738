// Renews the cache of chains. It lives in the kernels, since sorting 1,000 entries costs QuickJS a millisecond.
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

ChainSet::ChainSet(const ChainSet& previous, std::span<const uint8_t> used, std::span<const Chain> found,
                   const ChainLimits& limits) {
  struct Entry {
    const Chain* chain;
    int age;
  };
  // A chain in use outranks one just found, so that a full cache does not make reflections flicker.
  constexpr int kInUse = -1;
  std::vector<Entry> entries;
  for (const Chain& chain : found) entries.push_back({&chain, 0});
  for (size_t index = 0; index < previous.chains_.size(); ++index) {
    const int age = index < used.size() && used[index] ? kInUse : previous.ages_[index] + 1;
    if (age <= limits.timeToLive) entries.push_back({&previous.chains_[index], age});
  }
  const auto keyThenAge = [](const Entry& entry) { return std::pair(entry.chain->key, entry.age); };
  std::ranges::sort(entries, {}, keyThenAge);
  const auto repeats = std::ranges::unique(entries, {}, [](const Entry& entry) { return entry.chain->key; });
  entries.erase(repeats.begin(), repeats.end());

  if (entries.size() > limits.capacity) {
    // Each order is weaker and easier to miss than the last, so it goes stale sooner.
    const auto staleness = [](const Entry& entry) {
      return std::tuple((entry.age + 1) << (2 * entry.chain->order), entry.chain->order, entry.chain->key);
    };
    std::ranges::nth_element(entries, entries.begin() + static_cast<ptrdiff_t>(limits.capacity), {}, staleness);
    entries.resize(limits.capacity);
    std::ranges::sort(entries, {}, keyThenAge);
  }
  for (const Entry& entry : entries) {
    chains_.push_back(*entry.chain);
    ages_.push_back(entry.age);
  }
}

bool ChainSet::contains(uint64_t key) const { return std::ranges::binary_search(chains_, key, {}, &Chain::key); }

}  // namespace earshot::rays
