/** The ISO 3382-1 figures that an echogram gives, and that a scenario can list for a measured room. */
export const ROOM_FIGURES = ["EDT_s", "T20_s", "T30_s", "C50_dB", "C80_dB"] as const;
export type RoomFigure = (typeof ROOM_FIGURES)[number];
