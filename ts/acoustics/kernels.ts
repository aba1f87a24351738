// The native loops that the simulation drives. The layout files of ts/shared describe their arrays.
import { Echogram, LAYOUT_VERSION } from "../shared/layouts.ts";

/** A native object that never changes, and may be shared between threads. */
export interface Handle<Kind extends string> {
  readonly __handle: Kind;
}
export type Shape = Handle<"shape">;
export type Mesh = Handle<"mesh">;
export type Piece = Handle<"piece">;
export type World = Handle<"world">;
export type Rays = Handle<"rays">;
export type Chains = Handle<"chains">;

/** Whatever answers ray casts: a world, or Godot's physics. */
export type RayCaster = Handle<"rayCaster">;
/** Unlike the others it changes, and stays on its thread. */
export type VoxelGridHandle = Handle<"voxels">;

export type Buffer = Handle<"buffer">;

/** Undefined until the work is done. */
export type Pending<Result> = () => Result | undefined;

/** A box is its low cell, and the cell just past its high one. Each edit returns how many cells it has changed. */
interface VoxelKernels {
  makeVoxelGrid(size: Int32Array): VoxelGridHandle;
  /** Pairs of a value and its part, which is -1 for air. */
  setVoxelTable(grid: VoxelGridHandle, pairs: Int32Array, fallbackPart: number): void;
  voxelAt(grid: VoxelGridHandle, cell: Int32Array): number;
  fillVoxels(grid: VoxelGridHandle, box: Int32Array, value: number): number;
  /** The cells whose centres the transform takes to within 1 of the origin. */
  fillVoxelBall(grid: VoxelGridHandle, box: Int32Array, intoBall: Float64Array, value: number): number;
  writeVoxelBytes(grid: VoxelGridHandle, box: Int32Array, values: Uint8Array): number;
  writeVoxelInts(grid: VoxelGridHandle, box: Int32Array, values: Int32Array): number;
  writeVoxelColours(grid: VoxelGridHandle, box: Int32Array, rgba: Float32Array): number;
  /** Since the grid was made. */
  replacedChunks(grid: VoxelGridHandle): number;
  /** The grid as it is now, with the columns of `stretch` as the sides of a cell. It copies no cells. */
  buildVoxelMesh(grid: VoxelGridHandle, stretch: Float64Array): Mesh;
  /** Finds the diffracting edges now, and not when a sound first needs them. */
  prepareEdges(mesh: Mesh): Mesh;
  edgeCount(mesh: Mesh): number;
  /**
   * Rows of `VoxelBox` that fill the solid cells. Returns how many there are, even if they do not all
   * fit.
   */
  listVoxelBoxes(grid: VoxelGridHandle, boxes: Int32Array): number;
}

/** ts/shared/ray-caster-layouts.ts describes their arrays. */
interface RayCasterKernels {
  rayCasterOfWorld(world: World): RayCaster;
  isBuried(rayCaster: RayCaster, point: Float64Array): number;
  /** `ends` gets some points of the last bounce. Returns how many. */
  traceProbe(rayCaster: RayCaster, query: Float64Array, sums: Float64Array, ends: Float64Array): number;
  probeOcclusion(rayCaster: RayCaster, packedPair: Float64Array, measured: Float64Array): void;
  checkSpecularPaths(rayCaster: RayCaster, packedPair: Float64Array, walls: Float64Array, energies: Float64Array): void;
  /** Moves the pair's source out of a face that it is on or just behind. */
  placeSourceByRays(rayCaster: RayCaster, packedPair: Float64Array): void;
  traceSky(rayCaster: RayCaster, query: Float64Array, fan: Float64Array): void;
  /** Returns 1 where there is one. */
  findRainSpot(rayCaster: RayCaster, spot: Float64Array): number;
  /** How many of the rays meet nothing. */
  countClear(rayCaster: RayCaster, rays: Float64Array, points: Float64Array): number;
  /** The mean energy, per band, that `count` of them bring through what is in their way. Clear ones count as none. */
  meanTransmitted(
    rayCaster: RayCaster,
    rays: Float64Array,
    points: Float64Array,
    count: number,
    energy: Float64Array,
  ): void;
}

/** Only for the debug tools. Each `list` fills as many rows as fit, and returns their number. */
interface DebugKernels {
  /**
   * As `solveReflections`, but a `BouncesRow` for each tap follows `overflow`, since a call takes only eight arguments.
   */
  solveAndLocateReflections: Kernels["solveReflections"];
  listWalls(world: World, packedPair: Float64Array, walls: Float64Array): number;
  /** The first `metres` of each segment that leaves the level. */
  listEscapes(world: World, rays: Rays, metres: number, lines: Float64Array): number;
  /** The edges that a diffraction search between two points would try. */
  listEdges(world: World, ends: Float64Array, lines: Float64Array): number;
  /**
   * The triangles of a layer's exposed faces, sorted by part, and each part's count of floats. Returns the count of all
   * floats, even if they do not fit.
   */
  listOuterFaces(
    grid: VoxelGridHandle,
    z: number,
    placed: Float64Array,
    corners: Float32Array,
    counts: Int32Array,
  ): number;
  /** The paths of a fan that reach the sky, each with `metres` of its last segment. */
  listSkyPaths(rayCaster: RayCaster, query: Float64Array, metres: number, lines: Float64Array): number;
}

export interface Kernels extends VoxelKernels, RayCasterKernels, DebugKernels {
  layoutVersion(): number;

  /** Nine floats a triangle, clockwise from the front. */
  makeTriangleShape(triangles: Float32Array): Shape;
  /** Each surface gets a material index of its own. One with no indices has nine floats a triangle. */
  makeSurfacesShape(vertices: Buffer[], indices: Buffer[]): Shape;
  /**
   * A copy whose faces have the material indices of the nearest faces of `guides`. Where none is near, they get the
   * next free index.
   */
  transferMaterials(shape: Shape, transform: Float64Array, guides: Mesh): Shape;
  materialCount(shape: Shape): number;
  /** `kind` is one of `Flaws`. */
  flawCount(shape: Shape, kind: number): number;
  makeHullShape(points: Float32Array): Shape;
  /** Rows of heights, one unit apart and centred. */
  makeHeightShape(heights: Float32Array, width: number): Shape;
  triangleCount(shape: Shape): number;
  /** The triangles of one material index and `Solidity`, clockwise from outside. Returns how many. */
  listFaces(
    shape: Shape,
    transform: Float64Array,
    materialIndex: number,
    solidity: number,
    corners: Float32Array,
  ): number;
  /** Grows a box, its low corner then its high one, to hold the transformed shape. */
  growBounds(shape: Shape, transform: Float64Array, bounds: Float64Array): void;
  /** Writes such a box round the centres of many shapes. Those whose transform is not finite are left out. */
  boundCentres(shapes: Shape[], transforms: Float64Array, bounds: Float64Array): void;
  buildMesh(shapes: Shape[], transforms: Float64Array): Mesh;
  makePiece(mesh: Mesh, parts: Float64Array, id: number): Piece;
  makeWorld(pieces: Piece[], poses: Float64Array, previous: [World] | []): World;
  editWorld(pieces: Piece[], poses: Float64Array, world: World, droppedIds: Float64Array): World;
  /** The same in other coordinates. The transform is rigid. */
  moveWorld(world: World, transform: Float64Array): World;
  /** Returns 1 where moving pieces enclose the point. */
  findCabin(world: World, cabin: Float64Array, ignoredParts: Float64Array): number;
  /** How many of its pieces are voxel grids. */
  voxelGridCount(world: World): number;

  /** The metres to the first face between two points, or -1. */
  castRay(world: World, ends: Float64Array, ignoredBody: number): number;
  placePoint(world: World, placement: Float64Array): void;
  /** Moves the pair's source into the open, and adds what its paths leave out. Returns the length that the pair needs. */
  placeSource(world: World, packedPair: Float64Array, housing: number): number;
  /** `previous` is from nearby, and tells it what rays are like there. */
  traceRays(world: World, query: Float64Array, previous: [Rays] | []): Rays;
  /** The share of what is seen from one of two points that is hidden from the other. */
  hiddenShareBetween(world: World, ends: Float64Array, seed: number): number;
  /** The farthest that a body in an opening has moved, near these rays. It is infinite where one fills its opening. */
  doorMotionBetween(before: World, after: World, rays: Rays[]): number;
  /** Returns 1 where a body has moved that spans an opening, before or after. It needs no rays. */
  hasDoorMoved(before: World, after: World, listener: Float64Array): number;
  /**
   * What can be heard of the difference: 0 for nothing, 1 for moving bodies, 2 for the static level. `ends` are the
   * listener and then the sources.
   */
  heardChangeBetween(before: World, after: World, ends: Float64Array, rays: Rays[]): number;

  noChains(): Chains;
  /** `used` marks, by index, the chains of `previous` that carried sound. */
  renewChains(previous: Chains, used: Uint8Array, found: Rays[], timeToLive: number, capacity: number): Chains;
  chainCount(chains: Chains): number;

  solveTimeOfFlight(packedPair: Float64Array, waypoints: Float64Array, flight: Float64Array): void;
  /** `before` and `after` are rows of `HeardDelay`. Returns 0, and leaves the table, where they have drifted too far. */
  steerDelays(table: Float64Array, query: Float64Array, before: Float64Array, after: Float64Array): number;
  /** Returns 1 where it has held the gains of the tap rows back. The next call reads `played` again. */
  slewTaps(query: Float64Array, direct: Float64Array, reflections: Float64Array, played: Float64Array): number;
  /** With `isBeamWanted` at 0, a clear centre stands for the whole beam. */
  measureOcclusion(world: World, packedPair: Float64Array, measured: Float64Array, isBeamWanted: number): void;
  /** `taps` gets a row for each path that also reflects. The next call reads `edgePaths` again. */
  solveDiffraction(
    world: World,
    packedPair: Float64Array,
    query: Float64Array,
    waypoints: Float64Array,
    edgePaths: Float64Array,
    result: Float64Array,
    taps: Float64Array,
  ): void;
  /**
   * Fills `taps`, and returns their number. The reflections in its first `heldCount` rows are favoured. Those that do
   * not fit go to the echogram `overflow`. If that is empty the solve is quick: it leaves those out, and finds no new
   * reflection of the highest order.
   */
  solveReflections(
    world: World,
    chains: Chains,
    packedPair: Float64Array,
    waypoints: Float64Array,
    taps: Float64Array,
    heldCount: number,
    overflow: Float64Array,
    used: Uint8Array,
  ): number;

  estimateSourceRoom(world: World, packedPair: Float64Array, bounces: number, sourceRoom: Float64Array): void;
  /**
   * Blends the mean of these into `average`, without the paths of `tappedChains`. That is an echogram, and then for each
   * bin two values by octave of what all rays carry. `spans` are rows of `EchogramSpan`. `perSpan` holds the most
   * passages and the most connections that one takes. Returns how many rays counted.
   */
  gatherEchogram(
    world: World,
    rays: Rays[],
    tappedChains: Chains,
    packedPair: Float64Array,
    sourceRoom: Float64Array,
    spans: Float64Array,
    average: Float64Array,
    perSpan: Float64Array,
  ): number;
  /** Whether these rays fill an enclosed space far larger than that of a source with this widest detector. */
  isInSmallSpace(rays: Rays[], radiusMetres: number, speedOfSound: number): number;
  /** Copies the echogram of such an average, with its noisy spans steadied. */
  poolTail(average: Float64Array, spans: Float64Array, pooled: Float64Array): void;
  /**
   * Fills `taps` with the strongest early reflections, and `late` with the energy of the rest, by band. Returns how
   * many taps. `corners` are the points of the direct sound's diffraction path, from the listener's side. Where they show no
   * way through the air, `graphRays` may extend the graph of edges to find one.
   */
  estimateReflectedLevel(
    world: World,
    packedPair: Float64Array,
    corners: Float64Array,
    graphRays: number,
    taps: Float64Array,
    late: Float64Array,
  ): number;
  /**
   * Adds the late reverb that comes through the openings between the two ends, and through no wall. `rayShare` scales
   * the rays of a query. Returns how many openings there are: 0 where they lead to no end, and −1 where the search ran out of rays.
   */
  traceRouteEchogram(
    world: World,
    packedPair: Float64Array,
    corners: Float64Array,
    graphRays: number,
    rayShare: number,
    seed: number,
    echogram: Float64Array,
  ): number;
  /** Keeps so much of each octave of `echogram`, and adds a share of `other`. */
  mixEchograms(echogram: Float64Array, kept: Float64Array, other: Float64Array, share: number): void;
  /** Adds an `ExponentialDecay`. */
  depositDecay(echogram: Float64Array, decay: Float64Array): void;
  /** For the sum of two echograms, fills rows of `EnvelopeNode` and a `ReverbSummary`. Returns how many rows. */
  shapeEnvelope(
    first: Float64Array,
    second: Float64Array,
    tracedSeconds: number,
    decayScale: number,
    nodes: Float64Array,
    summary: Float64Array,
  ): number;
  /** What two lists of tap rows come to at the listener, as a `TapSums`. */
  sumTaps(direct: Float64Array, reflections: Float64Array, sums: Float64Array): void;
}

export function newEchogram(): Float64Array {
  return new Float64Array(Echogram.binCount * Echogram.stride);
}

/** The message of an error that a kernel has thrown, without the kernel's name. */
export function reasonOf(error: unknown): string {
  return (error as Error).message.replace(/^\w+: /, "");
}

export function checkLayoutVersion(kernels: Kernels): void {
  const version = kernels.layoutVersion();
  if (version !== LAYOUT_VERSION) {
    throw new Error(`the kernels have layout version ${version} and the scripts ${LAYOUT_VERSION}: rebuild the addon`);
  }
}
