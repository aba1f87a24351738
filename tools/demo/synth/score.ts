// Notes as text: "C4:2 -:1 Eb4+G4" is two beats of middle C, a beat's rest, and a beat of two notes. Bars end in "|".

export interface Note {
  hz: number;
  beat: number;
  beats: number;
}

const SCALE = "C D EF G A B";

export function pitchHz(name: string): number {
  const [, letter, accidental, octave] = /^([A-G])([#b]?)(\d)$/.exec(name) ?? [];
  if (!letter) throw new Error(`"${name}" is no pitch`);
  const semitones = SCALE.indexOf(letter) + (accidental === "#" ? 1 : accidental === "b" ? -1 : 0);
  return 440 * 2 ** (Number(octave) - 4 + (semitones - 9) / 12);
}

/** In bars of four beats. */
export function notesOf(score: string): Note[] {
  const notes: Note[] = [];
  let beat = 0;
  for (const [index, bar] of score.split("|").entries()) {
    for (const word of bar.trim().split(/\s+/)) {
      const [pitches, length = "1"] = word.split(":");
      const beats = Number(length);
      if (pitches !== "-") notes.push(...pitches.split("+").map((name) => ({ hz: pitchHz(name), beat, beats })));
      beat += beats;
    }
    if (beat !== 4 * (index + 1)) throw new Error(`the bar "${bar.trim()}" has not four beats`);
  }
  return notes;
}
