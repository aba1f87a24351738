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

}  // namespace earshot::rays
