// Finds the bodies that a game has made on the physics server, and follows them until they leave their space.
import { apply, distance, mixVectors, type Vector, ZERO } from "../../../acoustics/math/vector.ts";
import {
  CollisionObject3D,
  CSGShape3D,
  GridMap,
  Node,
  type PhysicsDirectSpaceState3D,
  PhysicsServer3D,
  SoftBody3D,
  type World3D,
} from "../../../bindings/generated/godot.ts";
import { warnOnce } from "../../../bindings/log.ts";
import { native } from "../../../bindings/native.ts";
import type { Timing } from "../../../bindings/thread-pool.ts";
import type { Settings } from "../../../shared/settings-table.ts";
import { type ColliderEntry, isFollowed, labelOfEntry, type Role } from "../collider-entry.ts";
import type { LevelFocus } from "../level-focus.ts";
import type { ShapeCache } from "../shape-cache.ts";
import { BodySearch, LEAST_REACH_METRES, type SeenBody } from "./body-search.ts";
import { NewRids } from "./new-rids.ts";
import { idOfRid, isInSpace, placeOnServer, type Rid, type ServerBody } from "./server-body.ts";
import { ServerWatch } from "./server-watch.ts";

/** Each search, and each body near the listener, has its turn this often. Chosen by hand, to hear an edit within 0.5 s. */
const ROUND_SECONDS = 0.2;
/** A body's turn comes a round later for each such distance, up to `MAX_ROUNDS`. Chosen by hand: more costs time at rest. */
const METRES_PER_ROUND = 40;
const MAX_ROUNDS = 10;
/**
 * While nothing has been made on a server, the search of the whole reach is made only in one of so many rounds. Chosen by
 * hand: it takes up to a millisecond, and with more a body that is moved in from far off is found later.
 */
const QUIET_ROUNDS = 5;
/** Chosen by hand: further out, a sound is seldom heard. */
const MOST_REACH_METRES = 2048;
/**
 * Each step earns this much time for searching, and as much for checking. What is not used adds up to `MAX_SAVED_MS`.
 * Chosen by hand, for a target of 0.3 ms for all that Earshot does in a frame at rest.
 */
const EARNED_MS = 0.06;
const MAX_SAVED_MS = 1;
/** What a query and a check take under the simulated clock. About as measured on two virtual cores, with cold caches. */
const SIMULATED_MS = { searching: 0.1, checking: 0.03 };
/** A search draws back after two queries this slow, as those behind the faces of a huge mesh are. Chosen by hand. */
const SLOW_QUERY_MS = 2;
/** Bodies that are asked in one step whether their turn has come. Chosen by hand: more cost time in every step. */
const MAX_ASKED = 32;
/** For the new sounds of one step. Chosen by hand: each may take `MAX_SAVED_MS` of a burst's frame. */
const MAX_SEARCHED_PLACES = 3;
/** Far sounds are searched round at these shares of the way to them, in turn. */
const SHARES_OF_THE_WAY = [1, 0.5, 1, 0.75, 1, 0.25];

interface Followed {
  body: ServerBody;
  /** Undefined while a registered body is out of its space. */
  entry?: ColliderEntry;
  dueSeconds: number;
}

export interface ServerBodyHost {
  add(body: ServerBody, role: Role): ColliderEntry;
  remove(id: string): void;
  reread(entry: ColliderEntry): void;
  relocate(entry: ColliderEntry): void;
  /** A node's body has been seen for the first time near the listener or a sound. It may have been moved there. */
  nodeSeen(node: Node): void;
}

function roleOf(rid: Rid): Role {
  return PhysicsServer3D.body_get_mode(rid) === PhysicsServer3D.BODY_MODE_STATIC ? "fixed" : "mover";
}

function isOfNode({ id, collider }: SeenBody): boolean {
  if (CollisionObject3D.is(collider)) return idOfRid(collider.get_rid()) === id;
  return CSGShape3D.is(collider) || GridMap.is(collider) || SoftBody3D.is(collider);
}

export class ServerBodies {
  private readonly byId = new Map<string, Followed>();
  /** In the order of their turns. */
  private turns: Followed[] = [];
  private nextTurn = 0;
  private readonly moving = new Set<Followed>();
  /** Those that the game has unregistered, and that are not to be found again. */
  private readonly refused = new Map<string, Rid>();
  private readonly watch: ServerWatch;
  private readonly atListener = new BodySearch(LEAST_REACH_METRES);
  private readonly wide = new BodySearch(MOST_REACH_METRES);
  private readonly elsewhere = new BodySearch(LEAST_REACH_METRES);
  private searchedSeconds = -Infinity;
  private listenerSearchedSeconds = -Infinity;
  private searchTurn = 0;
  private quietRounds = 0;
  private wasSlow = false;
  private readonly newRids = new NewRids();
  /** Whether a body may have been made since the last round began, and since the last step. */
  private readonly mayBeNew = { inRound: true, inStep: true };
  /** A game that has such bodies may recycle them, which makes nothing new. */
  private hasHadAny = false;
  /** The places that have been searched round for new sounds, since the last step. */
  private searchedPlaces: Vector[] = [];
  /** The searches that have more to find, and round where. */
  private unfinished: [BodySearch, Vector][] = [];
  private spaceId?: string;
  private readonly savedMs = { searching: MAX_SAVED_MS, checking: MAX_SAVED_MS };

  constructor(
    public settings: Settings,
    shapeCache: ShapeCache<ColliderEntry>,
    private readonly timing: Timing,
    private readonly host: ServerBodyHost,
  ) {
    this.watch = new ServerWatch(shapeCache);
  }

  /** With `canAsk` it is read at once, and otherwise in the next physics step. */
  register(rid: Rid, tag: unknown, canAsk: boolean): void {
    const id = idOfRid(rid);
    this.drop(id);
    this.refused.delete(id);
    const followed = this.follow({ id, rid, collider: null }, tag);
    if (followed && canAsk) this.check(followed);
  }

  unregister(rid: Rid): void {
    const id = idOfRid(rid);
    this.drop(id);
    this.refused.set(id, rid);
  }

  /** False in most physics steps of a game that has no such bodies. */
  needsStep(seconds: number): boolean {
    return this.noteNewRids() || this.unfinished.length > 0 || seconds - this.searchedSeconds >= ROUND_SECONDS;
  }

  /** In each physics step that needs it. */
  step(seconds: number, worldOf: () => World3D | null, focus: LevelFocus): void {
    const { listener } = focus;
    const isRoundDue = seconds - this.searchedSeconds >= ROUND_SECONDS;
    const isUrgent = this.mayBeNew.inStep || this.hasHadAny;
    this.mayBeNew.inStep = false;
    this.searchedPlaces.length = 0;
    // A round may last longer than its time. A search at the listener in each step would then leave it none to end in.
    const isListenerDue = isUrgent || seconds - this.listenerSearchedSeconds >= ROUND_SECONDS;
    if (isListenerDue) this.listenerSearchedSeconds = seconds;
    if (listener && isListenerDue) this.searchFirst(this.atListener, listener);
    if (isRoundDue && this.unfinished.every(([search]) => search === this.atListener)) {
      this.searchedSeconds = seconds;
      this.beginRound(listener, focus);
      this.forgetRefused();
    } else if (isUrgent && !this.unfinished.some(([search]) => search === this.elsewhere)) {
      this.searchNextLine(listener, focus, this.atListener.reach);
    }
    if (isListenerDue || this.searchedSeconds === seconds)
      this.savedMs.searching = Math.max(this.savedMs.searching, MAX_SAVED_MS / 2);
    // A step that only pays off a slow query asks Godot nothing.
    let world: World3D | null | undefined;
    if (this.unfinished.length > 0)
      this.spend("searching", () => {
        world ??= worldOf();
        return this.search(world);
      });
    if (this.byId.size === 0) return;
    for (const followed of this.moving) this.followMove(followed);
    let asked = 0;
    const mostAsked = this.timing === "lockstep" ? this.turns.length : Math.min(this.turns.length, MAX_ASKED);
    this.spend("checking", () => {
      while (asked++ < mostAsked) {
        if (this.nextTurn >= this.turns.length) this.beginTurns();
        const followed = this.turns[this.nextTurn++];
        if (!followed || followed.dueSeconds > seconds || this.byId.get(followed.body.id) !== followed) continue;
        this.check(followed);
        followed.dueSeconds = seconds + this.waitOf(followed, listener);
        return true;
      }
      return false;
    });
  }

  /** For a sound that is about to start, and may have come with bodies of its own. */
  searchBetween(worldOf: () => World3D | null, listener: Vector, sourceOf: () => Vector | undefined): void {
    const source = this.noteNewRids() && this.searchedPlaces.length < MAX_SEARCHED_PLACES && sourceOf();
    if (!source) return;
    const world = worldOf();
    const searches: [BodySearch, Vector][] = [
      [this.atListener, listener],
      [this.elsewhere, source],
    ];
    if (distance(listener, source) > 2 * LEAST_REACH_METRES)
      searches.push([this.elsewhere, mixVectors(listener, source, 0.5)]);
    for (const [search, centre] of searches) {
      if (this.searchedPlaces.some((place) => distance(place, centre) < LEAST_REACH_METRES / 2)) continue;
      this.searchedPlaces.push(centre);
      this.searchFirst(search, centre);
      this.savedMs.searching = MAX_SAVED_MS;
      this.spend("searching", () => this.search(world) && this.unfinished[0][0] === search);
    }
  }

  /** Returns whether a body may have come since the last step. */
  private noteNewRids(): boolean {
    // Other threads make objects too, at moments that do not repeat.
    if (this.timing === "lockstep" || this.newRids.haveBeenMade()) {
      this.mayBeNew.inRound = true;
      this.mayBeNew.inStep = true;
    }
    return this.mayBeNew.inStep || this.hasHadAny;
  }

  private searchFirst(search: BodySearch, centre: Vector): void {
    this.unfinished = [[search, centre], ...this.unfinished.filter(([other]) => other !== search)];
  }

  /** Calls `work` until it returns false, or the time that it has earned is spent. */
  private spend(account: keyof typeof this.savedMs, work: () => boolean): void {
    const { timing } = this;
    let nowMs = timing === "realTime" ? native.milliseconds() : 0;
    const untilMs = nowMs + Math.min(this.savedMs[account] + EARNED_MS, MAX_SAVED_MS);
    for (let goesOn = true; goesOn && nowMs < untilMs; ) {
      goesOn = work();
      if (timing === "realTime") nowMs = native.milliseconds();
      else if (timing === "simulated") nowMs += SIMULATED_MS[account];
    }
    // The thread may only have lost its core, so a debt is soon forgiven.
    this.savedMs[account] = Math.max(untilMs - nowMs, -MAX_SAVED_MS);
  }

  private beginRound(listener: Vector | undefined, focus: LevelFocus): void {
    const isWide = this.mayBeNew.inRound || this.hasHadAny || ++this.quietRounds % QUIET_ROUNDS === 0;
    this.mayBeNew.inRound = false;
    if (listener && isWide) this.unfinished.push([this.wide, listener]);
    this.searchNextLine(listener, focus, (isWide ? this.wide : this.atListener).reach);
  }

  /** Unless that lies within `searchedMetres` of the listener. */
  private searchNextLine(listener: Vector | undefined, focus: LevelFocus, searchedMetres: number): void {
    const turn = this.searchTurn++;
    const line = focus.lineAt(turn);
    const share = SHARES_OF_THE_WAY[Math.floor(turn / focus.lineCount) % SHARES_OF_THE_WAY.length];
    const centre = line && mixVectors(line[0], line[1], share);
    if (centre && !(listener && distance(listener, centre) + LEAST_REACH_METRES / 2 <= searchedMetres))
      this.unfinished.push([this.elsewhere, centre]);
  }

  /** One query. Returns whether there is more to find. */
  private search(world: World3D | null): boolean {
    const space = this.unfinished.length > 0 && this.spaceOf(world);
    if (!space) {
      this.unfinished.length = 0;
      return false;
    }
    const [search, centre] = this.unfinished[0];
    const beganMs = native.milliseconds();
    const seen = search.next(space, centre, this.settings.units_per_metre, this.settings.layer_mask);
    const isSlow = this.timing === "realTime" && native.milliseconds() - beganMs > SLOW_QUERY_MS;
    if (isSlow && this.wasSlow) search.drawBack();
    this.wasSlow = isSlow;
    if (!seen) this.unfinished.shift();
    for (const body of seen ?? []) this.take(body);
    return this.unfinished.length > 0;
  }

  private spaceOf(world: World3D | null): PhysicsDirectSpaceState3D | null {
    if (!world) return null;
    const spaceId = idOfRid(world.get_space());
    if (spaceId !== this.spaceId) for (const search of [this.atListener, this.wide, this.elsewhere]) search.restart();
    this.spaceId = spaceId;
    return world.get_direct_space_state();
  }

  private take(seen: SeenBody): void {
    if (isOfNode(seen)) this.host.nodeSeen(seen.collider as Node);
    else if (!this.refused.has(seen.id) && isInSpace(seen.rid)) {
      // One that is known may have been moved here, long before its next turn.
      const followed = this.byId.get(seen.id) ?? this.follow(seen, undefined);
      if (followed) this.check(followed);
    }
  }

  private follow({ id, rid, collider }: SeenBody, tag: unknown): Followed | undefined {
    const place = placeOnServer(rid);
    if (!place) return undefined;
    const owner = Node.is(collider) ? collider : undefined;
    const body = { id, rid, tag, owner, hasBeenInSpace: false, layers: 0, shapes: [], place };
    const followed = { body, dueSeconds: -Infinity };
    this.hasHadAny = true;
    this.byId.set(id, followed);
    this.turns.push(followed);
    return followed;
  }

  /** Those that are out of their space, a few at a time. */
  private forgetRefused(): void {
    for (const [id, rid] of [...this.refused].slice(0, MAX_ASKED)) {
      this.refused.delete(id);
      if (isInSpace(rid)) this.refused.set(id, rid);
    }
  }

  private beginTurns(): void {
    this.nextTurn = 0;
    if (this.turns.length !== this.byId.size) this.turns = [...this.byId.values()];
  }

  private waitOf({ body, entry }: Followed, listener: Vector | undefined): number {
    if (body.shapes.some(({ missedInStep }) => missedInStep !== undefined)) return 0;
    if (!listener || !entry?.transform || this.timing === "lockstep") return ROUND_SECONDS;
    const { transform } = entry;
    let metres = Infinity;
    for (const { placed, converted } of body.shapes.slice(0, MAX_ASKED)) {
      const reach = distance(converted.sample?.point ?? ZERO, ZERO) / this.settings.units_per_metre;
      metres = Math.min(metres, distance(listener, apply(transform, placed.origin)) - reach);
    }
    return ROUND_SECONDS * Math.min(Math.max(metres / METRES_PER_ROUND, 1), MAX_ROUNDS);
  }

  /** Returns whether it is there. */
  private locate(followed: Followed): boolean {
    const { body, entry } = followed;
    const isThere = isInSpace(body.rid);
    body.hasBeenInSpace ||= isThere;
    const isRegistered = body.tag !== undefined;
    const isHeard = isThere && (isRegistered || idOfRid(PhysicsServer3D.body_get_space(body.rid)) === this.spaceId);
    const place = isHeard || !body.hasBeenInSpace ? placeOnServer(body.rid) : undefined;
    if (place) body.place = place;
    else if (isRegistered && body.hasBeenInSpace) this.takeOut(followed);
    else this.drop(body.id);
    if (!place && entry && !body.hasBeenInSpace)
      warnOnce(`${labelOfEntry(entry)} was freed. Call Earshot.unregister_body before freeing a body.`, "freed body");
    return place !== undefined;
  }

  private followMove(followed: Followed): void {
    if (this.locate(followed) && followed.entry) this.host.relocate(followed.entry);
  }

  private check(followed: Followed): void {
    const { body } = followed;
    if (!this.locate(followed)) return;
    const isEdited = this.watch.update(body, this.settings.units_per_metre);
    if (isEdited && followed.entry && followed.entry.role !== roleOf(body.rid)) {
      this.host.remove(body.id);
      followed.entry = undefined;
    }
    if (!followed.entry) followed.entry = this.host.add(body, roleOf(body.rid));
    else if (isEdited) this.host.reread(followed.entry);
    else this.host.relocate(followed.entry);
    const { entry } = followed;
    // Debris that is too small to be heard is left to its turns.
    const isHeard = entry.sections.size === 0 || entry.sectionsInWorld > 0;
    if (isFollowed(entry) && isHeard) this.moving.add(followed);
    else this.moving.delete(followed);
  }

  private takeOut(followed: Followed): void {
    const { body } = followed;
    this.host.remove(body.id);
    this.watch.forget(body);
    this.moving.delete(followed);
    followed.entry = undefined;
    body.shapes = [];
  }

  private drop(id: string): void {
    const followed = this.byId.get(id);
    if (!followed) return;
    this.takeOut(followed);
    this.byId.delete(id);
    // It may be put back.
    for (const search of [this.atListener, this.wide, this.elsewhere]) search.forget(followed.body);
  }
}
