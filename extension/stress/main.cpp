// Starts the stress run that its first argument names, and prints the run's counts.
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

#include "stress/stress.h"

int main(int count, char** arguments) {
  using namespace earshot::stress;
  const std::map<std::string, Counts (*)(const Setup&)> runs = {
      {"audio", crossAudioThreads}, {"convolution", crossConvolution}, {"hrtf", damageHrtf},
      {"rays", shareWorlds},        {"overrun", plantOverrun},         {"misalignment", plantMisalignment},
      {"race", plantRace},          {"allocation", plantAllocation},   {"release", plantRelease}};
  if (count != 4 || !runs.contains(arguments[1])) {
    std::cerr << "usage: stress RUN SEED PACKED_HRTF\n";
    return 2;
  }
  std::ifstream file(arguments[3], std::ios::binary);
  const std::vector<uint8_t> hrtf(std::istreambuf_iterator<char>(file), {});
  const Counts counts = runs.at(arguments[1])({static_cast<uint32_t>(std::stoul(arguments[2])), hrtf});
  for (const auto& [name, times] : counts) std::cout << name << ' ' << times << '\n';
}
