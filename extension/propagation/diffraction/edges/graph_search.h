// Finds a long way, through many openings, over the graph of the level's edges.
#pragma once

#include "propagation/diffraction/edges/taut_path.h"

namespace earshot::rays {

struct GraphSearchResult {
  // With no contacts where none was found.
  TautPath path;
  // False where it ran out of rays. The next search goes on from the links that this one has added.
  bool isFinished = true;
};

// `rays` limits those that add links to the graph.
GraphSearchResult searchEdgeGraph(const PathContext& context, int rays, double weakestEnergy);

struct SlackWay {
  // From the listener's side, each in the air beside an edge and in sight of the next. Empty where none was found.
  std::vector<Vec3> points;
  bool isFinished = true;
};

// The same search, for a way that is not pulled tight, and so passes through no wall.
SlackWay searchSlackWay(const PathContext& context, int rays, double weakestEnergy);

}  // namespace earshot::rays
