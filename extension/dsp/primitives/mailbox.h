// A lock-free mailbox from one thread to another, in which the newest message wins.
//
// It is a triple buffer. The writer and the reader each own one slot and swap it for the third, so neither ever waits,
// and nothing is allocated or freed.
#pragma once

#include <atomic>

namespace earshot::dsp {

template <typename T>
class Mailbox {
 public:
  // Writer. Fill the draft wholly, then send it.
  T& draft() { return slots_[writing_]; }
  void send() { writing_ = spare_.exchange(writing_ | kUnread, std::memory_order_acq_rel) & ~kUnread; }

  // Reader. Null when nothing is new; otherwise valid until the next message is taken.
  const T* take() {
    if (!(spare_.load(std::memory_order_relaxed) & kUnread)) return nullptr;
    reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~kUnread;
    return &slots_[reading_];
  }

 private:
  static constexpr int kUnread = 4;
  T slots_[3] = {};
  int writing_ = 0;
  int reading_ = 1;
  std::atomic<int> spare_ = 2;
};

}  // namespace earshot::dsp
