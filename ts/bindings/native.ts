// The functions that extension/godot defines.

import type { DeviceKernels } from "../acoustics/gpu/backend.ts";
import type { Buffer, Handle, Kernels, RayCaster, World } from "../acoustics/kernels.ts";
import type { Convolution, ConvolutionFunctions } from "./convolution-functions.ts";
import type {
  AudioEffect,
  AudioStreamPlayback,
  PhysicsDirectSpaceState3D,
  PhysicsRayQueryParameters3D,
  RayCast3D,
} from "./generated/godot.ts";
import type { BodyReader, Focus, SceneFunctions } from "./scene-functions.ts";
import type { Opaque, Vector3 } from "./values.ts";
import type { VisualKernels } from "./visual-kernels.ts";

export type Mix = Handle<"mix">;
export type NativeVoice = Handle<"voice">;
export type SimulationThread = Handle<"thread">;

export type Inlet = Handle<"inlet">;
export type Feed = Handle<"feed">;
export type Layers = Handle<"layers">;
export type GetterCalls = Handle<"getterCalls">;

export interface ValueInfo {
  type: number;
  name: string;
  className: string;
  hint: number;
  hintString: string;
  usage: number;
  isOpaque?: boolean;
}

export interface MethodInfo {
  name: string;
  run: (this: never, ...values: never[]) => unknown;
  parameters: ValueInfo[];
  /** For the last parameters. */
  defaults: unknown[];
  result?: ValueInfo;
  isConst: boolean;
}

export interface ClassInfo extends ClassMembers {
  name: string;
  base: string;
  /** The nearest ancestor that is no script class. */
  nativeBase: string;
  /** The editor makes a placeholder that only stores its properties. */
  isIdleInEditor: boolean;
  isInternal: boolean;
  prototype: object;
  /** `isAskedByScript` where `instantiate` has made it. */
  construct(self: object, isAskedByScript: boolean): void;
  /** Null for all of them. */
  notifications: number[] | null;
  notify(this: never, what: number): void;
}

export interface ClassMembers {
  liveHint(property: string): string | undefined;
  methods: MethodInfo[];
  overrides: MethodInfo[];
  properties: { value: ValueInfo; setter: string; getter: string; group?: { name: string; prefix: string } }[];
  signals: { name: string; parameters: ValueInfo[] }[];
  constants: { enumName: string; name: string; value: number }[];
}

export interface VoiceInput {
  input: Feed | Inlet;
  /** For an inlet: where the sound's start was played, before it had this one. */
  attack?: { inlet: Inlet; fromBlock: number; gain: number };
}

export interface VoiceStart extends VoiceInput {
  table: Float64Array;
  bus: number;
  volume: number;
  pitch: number;
  maxDelaySeconds: number;
  /** How far its delay line may grow. */
  grownDelaySeconds: number;
  isFlat: boolean;
  isPaused: boolean;
  fadesIn: boolean;
  /** It keeps a late reverb of its own in a crowd. */
  isProminent: boolean;
}

export interface LayerStart {
  playback: AudioStreamPlayback;
  atFrames: number;
  gain: number;
  pitch: number;
}

export interface PhysicsView {
  state: PhysicsDirectSpaceState3D;
  query: PhysicsRayQueryParameters3D;
  /** It casts in their place while it is in the tree. */
  rayCast?: RayCast3D;
  /** Remembers the answers of the hook `describeCollider`. */
  colliders: Handle<"colliderCache">;
  /** What the physics does not know of. */
  others: World;
  unitsPerMetre: number;
  seconds: number;
}

interface Native extends Kernels, DeviceKernels, VisualKernels, ConvolutionFunctions, SceneFunctions {
  logError(message: string, functionName: string, file: string, line: number): void;
  logWarning(message: string, functionName: string, file: string, line: number): void;
  sourceMap(): string;
  /** Frees what only cycles hold. It takes milliseconds. */
  collectGarbage(): void;
  /** Of this thread's heap, garbage included. It walks the whole heap, and is for finding leaks. */
  countAllocations(): number;
  /** Puts off the next search for cycles until the heap has this many bytes. Unless `isSooner`, no sooner than it was due. */
  expectHeap(bytes: number, isSooner: boolean): void;
  /** Of a steady clock. */
  milliseconds(): number;

  /** From the simulation thread, or from the main one for a voice that the simulation does not have yet. */
  publishTable(voice: NativeVoice, table: Float64Array): void;

  // All the rest is for the main thread only.
  /** A function that calls the method of this name on its `this`. */
  method(name: string, minArguments?: number): (this: unknown, ...values: unknown[]) => unknown;
  /** Likewise. It returns undefined where there is no such member. */
  getter(name: string): (this: unknown) => unknown;
  /** Likewise. It returns whether Godot took the value. */
  setter(name: string): (this: unknown, value: unknown) => boolean;
  member(owner: unknown, name: string): unknown;
  setMember(owner: unknown, name: string, value: unknown): boolean;
  /** Any built-in value, by Godot's own constructors. */
  construct<Made = unknown>(variantType: number, ...values: unknown[]): Made;
  /** Likewise, and it stays as Godot holds it. */
  constructOpaque(variantType: number, ...values: unknown[]): Opaque<"Variant">;
  callStatic(variantType: number, method: string, values: unknown[]): unknown;
  constantOf(variantType: number, name: string): unknown;
  evaluate(variantOperator: number, left: unknown, right?: unknown): unknown;
  /** `conversion` is a method of PackedByteArray, such as `to_color_array`. */
  packFloats<Type extends string>(floats: Float32Array, conversion: string): Opaque<Type>;
  /** Godot disconnects it when `owner` is freed. */
  callableOf(owner: object, run: (...values: never[]) => unknown): Opaque<"Callable">;
  singleton(name: string): object | null;
  isAlive(object: object): boolean;
  /** Frees an object that is not reference counted. */
  destroy(object: object): void;
  typed<Type extends string>(value: unknown, variantType: number): Opaque<Type>;
  /** A property as Godot holds it. Converted to a script value and back, 7.0 would be 7 and a typed array untyped. */
  readOpaque(object: object, property: string): Opaque<"Variant">;
  /** As Godot prints it, which for an object or a RID includes its id. */
  textOf(value: unknown): string;
  /** Its `VariantType`. */
  typeOf(value: unknown): number;
  registerClass(info: ClassInfo): void;
  /** Of a script class. Unlike ClassDB, it makes internal ones too. */
  instantiate(className: string): object;

  /** Runs a game's bundle in a script engine of its own. Its faults come to the hook `reportGameFault`. */
  startGameRealm(code: string, memoryBytes: number, timeoutSeconds: number): void;
  releaseGameCallables(): void;

  unregisterLastClass(): void;
  addEditorPlugin(className: string): void;
  removeEditorPlugin(className: string): void;
  addHelp(xml: string): void;

  /**
   * Calls a method, and lends the packed arrays under `keys` of its result. A null key is the result itself. An integer
   * or an AABB comes as it is.
   */
  borrow<Lent = Buffer[]>(object: object, method: string, values: unknown[], keys: (string | number | null)[]): Lent;
  bufferLength(buffer: Buffer): number;
  openThreadPool(): Handle<"threadPool">;
  startJob(threadPool: Handle<"threadPool">, kernel: string, values: unknown[]): Handle<"job">;
  /** Has the allocator give its free pages back to the system. */
  returnMemory(threadPool: Handle<"threadPool">): void;
  /** Undefined until it is done. */
  jobResult(job: Handle<"job">): unknown;

  makeColliderCache(): Handle<"colliderCache">;
  /** It holds for as long as the physics can be queried. */
  rayCasterOfPhysics(view: PhysicsView): RayCaster;

  /** Where the game's origin is in the level, and how far a place may be rounded: in units, and as a share. */
  setLevelOffset(offset: Vector3, fixedRounding: number, relativeRounding: number): void;
  /** Completes a `SourcePoseRow` for each Node3D, in metres. `offset` is added first. */
  readPoses(nodes: object[], rows: Float64Array, unitsPerMetre: number, offset?: Vector3): void;
  /** Sorts the numbers of the rows into `order`, the loudest in the open first. Returns how many are in range. */
  orderByLoudness(
    poses: Float64Array,
    distanceCurves: Float64Array,
    exponentsByModel: Float64Array,
    listener: Float64Array,
    order: Int32Array,
  ): number;

  /** A row of the getters' values for each object, as numbers. A freed object gives 0. */
  callGetters(objects: object[], calls: GetterCalls): Float64Array;
  /** Whether each node's internal physics step is on, and whether its script's is. */
  readStepFlags(nodes: object[], internal: Uint8Array, scripted: Uint8Array): void;
  /** For each node, 0 where the nearest metadata of that name, from the node up, is false, and 1 otherwise. */
  inheritedFlags(nodes: object[], name: string): Uint8Array;
  /** Takes the physics step of each AudioStreamPlayer3D that can process, and tells the mixer of its pitch. */
  stepPlayers(players: object[]): void;
  createWatch(): Handle<"watch">;
  makeGetterCalls(calls: [string, ...unknown[]][]): GetterCalls;
  /** Both return how many keys are watched. */
  setWatched(
    watch: Handle<"watch">,
    key: number,
    watched: [object, GetterCalls][],
    node?: object,
    reach?: number,
    isPlaceWatched?: boolean,
    bodyReader?: BodyReader,
  ): number;
  endWatched(watch: Handle<"watch">, key: number): number;
  watchedGettersDiffer(watch: Handle<"watch">, key: number): boolean;
  /** The keys that have changed. Undefined where none has. */
  pollWatch(watch: Handle<"watch">, share: number, limitMs: number): Int32Array | undefined;
  /** Measures about `effort` more distances, to part the nearest into tiers that end at these ranks. */
  rankWatched(watch: Handle<"watch">, focus: Focus, ends: number[], effort: number): void;
  pollWatchedTier(watch: Handle<"watch">, tier: number, share: number, limitMs: number): Int32Array | undefined;

  /** A tick that runs for longer than this is broken off. */
  startSimulation(timeoutMs: number): SimulationThread;
  stopSimulation(thread: SimulationThread): void;
  postTick(thread: SimulationThread, request: unknown): void;
  /** Undefined while the tick runs. One that failed has no reply. */
  takeTick(thread: SimulationThread, wait: boolean): { reply?: unknown } | undefined;

  /** An empty `hrtf` is the built-in one. */
  createMix(sampleRate: number, hrtf: Uint8Array): Mix;
  setListener(mix: Mix, axes: Float32Array, outputMode: number, protection: number): void;
  openBus(mix: Mix, bus: number): AudioEffect;
  /** Counts the instances that Godot has made of the mix's effects. */
  instancesMade(mix: Mix): number;
  /** Whether the audio thread is at work on it, or was a moment ago. */
  isMixing(mix: Mix): number;
  /** With a `timeShare` of 0 there is no governor. */
  setMixBudget(mix: Mix, taps: number, hrirs: number, timeShare: number): void;
  /** Writes an `AudioLoad`. */
  reportLoad(mix: Mix, load: Float64Array): void;
  startVoice(mix: Mix, start: VoiceStart): NativeVoice;
  /** It changes whenever a voice's state has. */
  stateChangeCount(mix: Mix): number;
  collectVoices(mix: Mix): void;
  setVoiceVolume(voice: NativeVoice, amplitude: number): void;
  setVoicePitch(voice: NativeVoice, pitch: number): void;
  setVoicePaused(voice: NativeVoice, paused: number): void;
  /** A `lowPassHz` of 0 is none. */
  setBusControls(mix: Mix, bus: number, gain: number, isPaused: number, lowPassHz: number): void;
  makeLayers(layers: LayerStart[], fadeLevel: number): Layers;
  /** `frames` is the time for a change of 1. */
  fadeLayer(layers: Layers, index: number, gain: number, frames: number): void;
  /** While their fade rests at 0, they keep their place. */
  fadeLayers(layers: Layers, level: number, frames: number): void;
  fadeLevel(layers: Layers): number;
  setVoiceBus(voice: NativeVoice, bus: number): void;
  cutTails(mix: Mix): void;
  /** The state that the instances of this `EarshotConvolution` share. */
  convolutionOf(effect: AudioEffect): Convolution;
  /** Names the bus of the renderer that Godot mixes first. */
  setFirstBus(mix: Mix, bus: number): void;
  /** The number of the block that is being mixed, or is next. */
  currentBlock(): number;
  /** A playback must have been started. */
  makeFeed(source: AudioStreamPlayback | Layers): Feed;
  /** From now on it moves on in each block that no voice reads. */
  addFeed(mix: Mix, feed: Feed, id: number): void;
  /** With an `endSeconds` of 0 it is decoded all the while. A negative `loopSeconds` is no loop. */
  paceFeed(
    feed: Feed,
    pitch: number,
    isPaused: number,
    followsSpeed: number,
    followsPause: number,
    endSeconds: number,
    loopSeconds: number,
  ): void;
  paceFeeds(mix: Mix, speed: number, rateHz: number, isTreePaused: number, isSuspended: number): void;
  /** While it waits, it runs up to its next block with sound, and keeps that for the next voice. */
  setFeedWaiting(feed: Feed, waits: number): void;
  closeFeed(feed: Feed): void;
  /** In seconds. Negative while its playback is in time. */
  feedSkippedTo(feed: Feed): number;
  /** The last block that was not silent. */
  feedSoundedAt(feed: Feed): number;
  /** The ids of the feeds that are over, and of those that have waited and now have sound. */
  collectFeeds(mix: Mix): { ended: Int32Array; woken: Int32Array } | undefined;
  createInlet(): Inlet;
  /** Tells an inlet that Godot mixes it after the renderer. */
  setInletLate(inlet: Inlet, isLate: number): void;
  /** While any is late, all are read one block behind, which keeps them in step. */
  setInletsBehind(areBehind: number): void;
  /** The last block that was not silent. */
  inletSoundedAt(inlet: Inlet): number;
  configureInlet(inlet: Inlet, gain: number, letsThrough: number): void;
  inletEffect(inlet: Inlet): AudioEffect;
  stopVoice(voice: NativeVoice): void;
  /** A copy of the tap table that it was given last. */
  lastTable(voice: NativeVoice): Float64Array;
  pollVoices(voices: NativeVoice[], states: Uint8Array): void;
  voiceState(voice: NativeVoice): number;
}

const globals = globalThis as unknown as { native: Native; hooks: object };

export const { native } = globals;

/** Names the functions that the bridge calls. */
export function setHooks(hooks: object): void {
  globals.hooks = { ...globals.hooks, ...hooks };
}
