// Renews the cache of chains. It lives in the kernels, since sorting 1,000 entries costs QuickJS a millisecond.
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

ChainSet::ChainSet(const ChainSet& previous, std::span<const uint8_t> used, std::span<const Chain> found,
                   const ChainLimits& limits) {
  struct Entry {
    uint64_t key;
    int age;
    const Chain* chain;

    bool operator<(const Entry& other) const { return key != other.key ? key < other.key : age < other.age; }
    // Each order is weaker and easier to miss than the last, so it goes stale sooner.
    auto staleness() const {
      return std::pair(((static_cast<int64_t>(age) + 1) << (2 * chain->order)) * (kMaxOrder + 1) + chain->order, key);
    }
  };
  // A chain in use outranks one just found, so that a full cache does not make reflections flicker.
  constexpr int kInUse = -1;
  std::vector<Entry> entries;
  entries.reserve(found.size() + previous.chains_.size());
  for (const Chain& chain : found) entries.push_back({chain.key, 0, &chain});
  std::sort(entries.begin(), entries.end());
  for (size_t index = 0; index < previous.chains_.size(); ++index) {
    const int age = index < used.size() && used[index] ? kInUse : previous.ages_[index] + 1;
    if (age <= limits.timeToLive) entries.push_back({previous.chains_[index].key, age, &previous.chains_[index]});
  }
  std::inplace_merge(entries.begin(), entries.begin() + std::ssize(found), entries.end());
  const auto repeats = std::ranges::unique(entries, {}, &Entry::key);
  entries.erase(repeats.begin(), repeats.end());

  if (entries.size() > limits.capacity) {
    std::vector<std::pair<int64_t, uint64_t>> ranks(entries.size());
    std::ranges::transform(entries, ranks.begin(), &Entry::staleness);
    const auto firstDropped = ranks.begin() + static_cast<ptrdiff_t>(limits.capacity);
    std::ranges::nth_element(ranks, firstDropped);
    std::erase_if(entries, [&](const Entry& entry) { return entry.staleness() >= *firstDropped; });
  }
  chains_.reserve(entries.size());
  ages_.reserve(entries.size());
  for (const Entry& entry : entries) {
    chains_.push_back(*entry.chain);
    ages_.push_back(entry.age);
  }
}

bool ChainSet::contains(uint64_t key) const { return std::ranges::binary_search(chains_, key, {}, &Chain::key); }

}  // namespace earshot::rays
