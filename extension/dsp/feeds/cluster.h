// Voices on one bus that share a history and its feeds, which are most of what a late reverb costs.
//
// The feeds are those of the loudest member's envelope. In each window and octave they are scaled to the energy that
// the members' own envelopes would give to what each has sent. So a cluster of one plays its envelope as it is, and a
// larger one errs only in how much of each member is in the mix.
#pragma once

#include "dsp/feeds/reverb_feeds.h"
#include "dsp/feeds/ring_store.h"

namespace earshot::dsp {

// A voice whose reverb is further than this from its cluster's, in outline or in level, leaves it. Chosen by hand, as
// twice the distance at which voices join: less moves them to and fro.
inline constexpr float kMaxMemberDistanceDb = 6;

class Cluster {
 public:
  // What a member says of itself.
  struct Report {
    uint32_t memberId = 0;
    // Valid until the end of the block.
    const Envelope* envelope = nullptr;
    // Factors on the envelope's energy.
    BandEnergies bandWeights{};
    // The square of the gain with which it sends, which the feeds undo.
    float sendWeight = 1;
    // Otherwise only its past is here.
    bool isSending = false;
    // What it has sent, before that gain, of what the feeds of each window are about to read.
    std::array<float, kWindows> sentEnergies{};
  };
  // What voices compare themselves with: the envelope of the loudest member, and of one that sends if any does.
  struct Reference {
    Outline outline;
    // What the feeds make of a history of power 1.
    float energy = 0;
  };

  Cluster(const OctaveBands& bands, int rampBlocks, RingStore::Supply& rings);

  // Null while it is not in use.
  Bus* bus() const { return bus_; }
  // Changes whenever it goes out of use, so that its members know.
  uint32_t generation() const { return generation_; }
  // No other voice joins the one that opened it.
  bool isReserved() const { return isReserved_; }
  const Reference& reference() const { return reference_; }
  int memberCount() const { return std::max(memberCount_, attendingCount_); }
  // For how many slots a choice of feeds is heard.
  int heldSlots() const { return (2 * fadeBlocks_ + kSlotBlocks - 1) / kSlotBlocks; }

  void open(Bus& bus, const Outline& outline, bool isReserved);
  // Before each block. A history that moves to longer rings takes from `samplesToMove`, and waits while none are left.
  void prepare(int& samplesToMove);
  void noteJoined() { ++memberCount_; }
  // Each member calls `attend` in each block, and `report` if that returns true.
  bool attend();
  void report(const Report& member);
  // A block to add to.
  float* input();
  // After its members.
  void apply();

 private:
  struct Candidate {
    Report report;
    float loudness = -1;
  };
  struct Tally {
    int count = 0;
    Candidate leader, sender;
    // What the feeds should give, and what the history holds for them.
    WindowedValues wanted{};
    std::array<float, kWindows> held{};
  };

  float limitOn(const Report& member) const;
  WindowedValues gainsOf(const Tally& tally) const;
  void follow(const Tally& tally);
  void close();

  RingStore::Supply& rings_;
  int fadeBlocks_;
  OctaveHistory history_;
  ReverbFeeds feeds_;
  Bus* bus_ = nullptr;
  bool isReserved_ = false;
  int cutCount_ = 0;
  uint32_t generation_ = 0;
  Block input_;
  bool hasInput_ = false;
  int memberCount_ = 0, attendingCount_ = 0;
  Tally tally_;
  Reference reference_;
  // What the feeds were last made from.
  uint32_t leaderId_ = 0, seed_ = 0;
  int serial_ = 0;
  WindowedValues gains_{};
};

}  // namespace earshot::dsp
