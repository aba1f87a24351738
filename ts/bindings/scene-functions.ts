// The functions of extension/godot/scene that follow the scene tree. Places are in the level's coordinates, in units.
import type { Handle } from "../acoustics/kernels.ts";
import type { Node, Node3D, PhysicsBody3D, Shape3D } from "./generated/godot.ts";
import type { InstanceId, Opaque, Transform3D, Vector3 } from "./values.ts";

export type BodyReader = Handle<"bodyReader">;
export type Focus = Handle<"focus">;
export type NodeQueue = Handle<"nodeQueue">;

/** One of a body's shapes that is not disabled. */
export interface ShapeFacts {
  ownerId: number;
  /** Among its owner's shapes. */
  index: number;
  /** Into the body's space. For a box it leads from a unit cube. */
  transform: Transform3D;
  /** Undefined for a box. */
  resource?: Shape3D;
  /** Its owner is a node with the reader's metadata. */
  isTagged?: true;
}

export interface BodyFacts {
  layers: number;
  /** Both are undefined for 0. */
  processMode?: number;
  disableMode?: number;
  parentId: InstanceId;
  isTagged?: true;
  /** Its parent or a child is a MeshInstance3D. */
  isBesideMesh?: true;
  shapes: ShapeFacts[];
}

export interface TakenNode {
  id: InstanceId;
  node: Node;
  /** How far it extends from its origin. Infinite where it does not say. */
  reach: number;
  /** It, or a node below it, has been taken before. */
  isKnown: boolean;
}

export interface SceneFunctions {
  /** A handler for the tree's signals, which passes on only the nodes of these classes. */
  filterNodes(classNames: string[], run: (node: Node) => void): Opaque<"Callable">;
  /** Those in the tree, from `root` down. */
  findNodes(root: Node, classNames: string[]): Node[];
  /** In the level's metres. Undefined for a node that is not in the tree. */
  placeOfNode(node: Node3D, unitsPerMetre: number): Transform3D | undefined;
  viewportIdOf(node: Node): InstanceId;

  /** `tag` is the name of the metadata that gives a material. */
  makeBodyReader(tag: string): BodyReader;
  describeBody(reader: BodyReader, body: PhysicsBody3D): BodyFacts;

  /** A set of lines, round which the level matters most. */
  makeFocus(): Focus;
  /** A line within `spacing` of another is left out. */
  addToFocus(focus: Focus, from: Vector3, to: Vector3, spacing: number): void;
  /** A line to each `SourcePoseRow`. */
  addPosesToFocus(focus: Focus, from: Vector3, rows: Float64Array, unitsPerMetre: number, spacing: number): void;

  /** extension/godot/scene/node_queue.h describes all the rest. */
  makeNodeQueue(reader: BodyReader): NodeQueue;
  setNodeLimits(queue: NodeQueue, limits: Record<"leastReach" | "mostReach" | "cell" | "unsortedCount", number>): void;
  handlerOfAdded(queue: NodeQueue): Opaque<"Callable">;
  handlerOfRemoved(queue: NodeQueue): Opaque<"Callable">;
  exploreNodes(queue: NodeQueue, root: Node): void;
  surveyNodes(queue: NodeQueue, focus: Focus, count: number): boolean;
  markNearNodes(queue: NodeQueue, from: Vector3, to: Vector3): boolean;
  takeNode(queue: NodeQueue, firstOnly: boolean): TakenNode | undefined;
  finishNodes(queue: NodeQueue, ids: InstanceId[]): void;
  takeRemovedNode(queue: NodeQueue): InstanceId;
  takeEditedParent(queue: NodeQueue): InstanceId;
  countUntakenNodes(queue: NodeQueue): number;
  countUnfinishedNodes(queue: NodeQueue): number;
  countNearNodes(queue: NodeQueue): number;
  countRemovedNodes(queue: NodeQueue): number;
  countReturnedNodes(queue: NodeQueue): number;
}
