// Sums the members' reports into one set of feeds, and plays the shared history through them.
#include "dsp/feeds/cluster.h"

#include <numeric>
#include <utility>

#include "dsp/primitives/amplitude.h"

namespace earshot::dsp {
namespace {

// Another member takes the lead once it is this factor louder. Chosen by hand: each change is a crossfade of all feeds.
constexpr float kLeaderMargin = 2;
// The leader's feeds are raised by at most this factor of energy. Chosen by hand: where more is wanted, they cover only
// the start of the window, and would crowd its energy there.
constexpr float kMaxRise = 10;

}  // namespace

// A crossfade is a block shorter than a ramp, so that it has ended when the next tick's envelope comes.
Cluster::Cluster(const OctaveBands& bands, int rampBlocks, RingStore::Supply& rings)
    : rings_(rings), fadeBlocks_(std::max(rampBlocks - 1, 2)), feeds_(bands, fadeBlocks_) {}

void Cluster::open(Bus& bus, const Outline& outline, bool isReserved) {
  bus_ = &bus;
  isReserved_ = isReserved;
  cutCount_ = bus.cutCount();
  reference_ = {outline, outline.energy};
}

void Cluster::close() {
  bus_ = nullptr;
  ++generation_;
  history_.clear();
  feeds_.clear();
  memberCount_ = 0;
  leaderId_ = 0;
}

void Cluster::prepare(int& samplesToMove) {
  if (bus_ && cutCount_ != bus_->cutCount()) close();
  OctaveRings* rings = rings_.newest();
  if (rings == history_.rings() || (samplesToMove <= 0 && history_.heldSamples() > 0)) return;
  samplesToMove -= history_.heldSamples();
  history_.moveTo(*rings);
  rings_.noteMovedTo(*rings);
}

bool Cluster::attend() {
  ++attendingCount_;
  return feeds_.canFollow();
}

float* Cluster::input() {
  if (!std::exchange(hasInput_, true)) input_ = {};
  return input_.samples;
}

// A door may open on one member alone. To raise its past would raise all that is mixed with it, so that is limited.
float Cluster::limitOn(const Report& member) const {
  const float most = std::pow(10.0f, kMaxMemberDistanceDb / 10) * reference_.energy * member.sendWeight;
  return memberCount() > 1 && member.envelope->outline.energy > most ? most / member.envelope->outline.energy : 1;
}

void Cluster::report(const Report& member) {
  const Outline& outline = member.envelope->outline;
  const float limit = limitOn(member);
  OctaveValues weights;
  for (int octave = 0; octave < kOctaveCount; ++octave) weights[octave] = limit * member.bandWeights[bandOf(octave)];
  float loudness = 0;
  for (int window = 0; window < kWindows; ++window) {
    const float sent = member.sentEnergies[window];
    for (int octave = 0; octave < kOctaveCount; ++octave)
      tally_.wanted[window][octave] += sent * outline.energies[window][octave] * weights[octave];
    tally_.held[window] += sent * member.sendWeight;
    loudness += sent * outline.windowEnergies[window] * limit;
  }
  if (member.memberId == leaderId_) loudness *= kLeaderMargin;
  if (tally_.count++ == 0 || loudness > tally_.leader.loudness) tally_.leader = {member, loudness};
  if (member.isSending && loudness > tally_.sender.loudness) tally_.sender = {member, loudness};
}

WindowedValues Cluster::gainsOf(const Tally& tally) const {
  const Report& leader = tally.leader.report;
  const float limit = limitOn(leader);
  WindowedValues gains;
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    const float own = limit * leader.bandWeights[bandOf(octave)] / leader.sendWeight;
    for (int window = 0; window < kWindows; ++window) {
      const float given = tally.held[window] * leader.envelope->outline.energies[window][octave];
      const bool isMixed = tally.count > 1 && given > 0;
      gains[window][octave] =
          safeAmplitude(std::sqrt(isMixed ? std::min(tally.wanted[window][octave] / given, kMaxRise * own) : own));
    }
  }
  return gains;
}

void Cluster::follow(const Tally& tally) {
  const Report& leader = tally.leader.report;
  const WindowedValues gains = gainsOf(tally);
  const Report& model = tally.sender.report.envelope ? tally.sender.report : leader;
  reference_ = {model.envelope->outline, model.envelope->outline.energy / model.sendWeight};
  // A new seed would change the level of every member's steady tones, so a new leader does not bring its own.
  if (leaderId_ == 0 || (memberCount() == 1 && leader.memberId == leaderId_)) seed_ = leader.envelope->seed;
  if (leader.memberId == leaderId_ && leader.envelope->serial == serial_ && gains == gains_) return;
  leaderId_ = leader.memberId;
  serial_ = leader.envelope->serial;
  gains_ = gains;
  feeds_.follow(*leader.envelope, seed_, gains);
}

// With no member left, what it holds rings out through the last feeds.
void Cluster::apply() {
  history_.write(std::exchange(hasInput_, false) ? input_.samples : nullptr);
  if (tally_.count > 0) follow(std::exchange(tally_, {}));
  feeds_.apply(history_, *bus_);
  memberCount_ = std::exchange(attendingCount_, 0);
  if (memberCount_ == 0 && !feeds_.isRinging(history_)) close();
}

}  // namespace earshot::dsp
