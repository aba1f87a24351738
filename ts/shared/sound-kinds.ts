// The kinds of sound, and how many of each may play.

/**
 * Ceilings are limits, not reservations. A higher rank takes a voice from a lower one when the pool is full. The
 * defaults are chosen by hand: higher ceilings drop fewer sounds, and cost the audio thread more.
 */
export const DEFAULT_KINDS = {
  voice: { ceiling: 8, rank: 5 },
  explosion: { ceiling: 6, rank: 4 },
  gunshot: { ceiling: 16, rank: 3 },
  machine: { ceiling: 8, rank: 3 },
  hit: { ceiling: 12, rank: 2 },
  loop: { ceiling: 8, rank: 2 },
  other: { ceiling: 64, rank: 2 },
  footstep: { ceiling: 8, rank: 1 },
  gore: { ceiling: 6, rank: 1 },
};

export type WorldKind = keyof typeof DEFAULT_KINDS;
/** Menu sounds have a pool of their own. */
export type Kind = WorldKind | "menu";

export const WORLD_KINDS = Object.keys(DEFAULT_KINDS) as WorldKind[];
export const KINDS: Kind[] = [...WORLD_KINDS, "menu"];

export interface Limits {
  pool: number;
  kinds: Record<Kind, { ceiling: number; rank: number }>;
}

export const DEFAULT_LIMITS: Limits = { pool: 64, kinds: { ...DEFAULT_KINDS, menu: { ceiling: 4, rank: 0 } } };
