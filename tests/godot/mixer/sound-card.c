// Preloaded into Godot, it makes ALSA's null device a sound card that plays in real time and imposes the rate in the
// variable CARD_RATE.
#include <errno.h>
#include <stdlib.h>
#include <time.h>

static unsigned rate;
static double playedUntil;

int snd_pcm_hw_params_set_rate_near(void* pcm, void* params, unsigned* wanted, int* direction) {
  *wanted = rate = atoi(getenv("CARD_RATE"));
  return 0;
}

long snd_pcm_writei(void* pcm, const void* samples, unsigned long frames) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  const double now = time.tv_sec + 1e-9 * time.tv_nsec;
  if (playedUntil > now + 0.02) return -EAGAIN;
  playedUntil = (playedUntil > now ? playedUntil : now) + (double)frames / rate;
  return frames;
}
