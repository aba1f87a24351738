// What the compute shaders read and write, in words of 32 bits. Each struct is a whole number of quads of four.
import { BVH_NODE_WIDTH, TRIANGLE_PACKET_WIDTH } from "./constants.ts";

export const GpuProgram = {
  reverb: 0,
  reflections: 1,
  ambience: 2,
  count: 3,
  groupSize: 64,
  segmentsPerDispatch: 12,
} as const;

/** It starts the scene buffer. Places in that buffer count quads; points are relative to the listener. */
export const GpuJob = {
  rayCount: 0,
  seed: 1,
  /** How many segments may follow the rays' own slots. */
  spareSegments: 2,
  slotCount: 3,
  starts: 4,
  instances: 5,
  /** The tree over the instances, which is relative to the listener less `treeShift`. */
  treeNodes: 6,
  treeItems: 7,
  treeShift: 8,
  maxPathMetres: 11,
  /** By octave. */
  airPerMetre: 12,
  energyFloor: 19,
  /** The weight window, or 0 for none. For each age: the rays' mean energy by octave, and then its path length. */
  window: 20,
  /** How many rays may be split off. Their rows follow the others'. */
  spareRays: 21,
  size: 24,
} as const;

/** Its first segments go to the slots from `firstSlot` on. It ends after `lastOrder` bounces. */
export const GpuStart = { origin: 0, lastOrder: 3, direction: 4, firstSlot: 7, stride: 8 } as const;

/** Three rows of an axis and one coordinate of the origin; then where its mesh and its parts are. */
export const GpuInstance = { axes: 0, nodes: 12, packets: 13, partOfTriangle: 14, parts: 15, stride: 16 } as const;
/** A material, by octave. The sky fan follows the mid band's scattering. */
export const GpuPart = { reflectance: 0, enabled: 7, scattering: 8, midScattering: 15, stride: 16 } as const;
/** As extension/geometry/bvh.h and mesh.h hold them. */
export const GpuTree = { nodeStride: 7 * BVH_NODE_WIDTH, packetStride: 17 * TRIANGLE_PACKET_WIDTH } as const;

/** It starts the work buffer. Then come a `GpuRay` for each ray and each spare one, and the segments. */
export const GpuTally = { version: 0, endedRays: 1, appendedSegments: 2, splitRays: 3, size: 4 } as const;
export const GpuRay = { stride: 40 } as const;

export const GpuSegment = {
  origin: 0,
  metres: 3,
  direction: 4,
  travelledMetres: 7,
  /** By octave. */
  energy: 8,
  /** The energy that the ray has left, in its strongest octave. */
  remainingEnergy: 15,
  /** Bits, from the lowest: its flags, its order as far as that fits, and the number of its start. */
  ray: 16,
  flagBits: 3,
  orderBits: 10,
  /** As extension/propagation/reverb/bounce_heights.h holds them. */
  heights: 17,
  instance: 18,
  triangle: 19,
  stride: 20,
  isWritten: 1,
  hasHit: 2,
  wasScattered: 4,
} as const;
