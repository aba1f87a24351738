// One track at a time: the old one falls silent before the new one rises.

export interface TrackFader<Track> {
  /** A fade goes on from the level that it has reached. A track keeps its place while it is silent. */
  fade(track: Track, level: 0 | 1): void;
  isSilent(track: Track): boolean;
}

export class Music<Track> {
  /** What was last asked for. */
  wanted?: Track;
  private heard?: Track;
  private isFalling = false;

  constructor(private readonly fader: TrackFader<Track>) {}

  /** Undefined asks for silence. */
  request(track: Track | undefined): void {
    this.wanted = track;
    this.update();
  }

  /** Call it each frame. */
  update(): void {
    const { fader, heard, wanted } = this;
    if (heard === wanted && !this.isFalling) return;
    if (heard !== undefined && heard !== wanted) {
      if (!this.isFalling) fader.fade(heard, 0);
      this.isFalling = true;
      if (!fader.isSilent(heard)) return;
    }
    this.heard = wanted;
    this.isFalling = false;
    if (wanted !== undefined) fader.fade(wanted, 1);
  }

  /** For a track that has run out. */
  forget(track: Track): void {
    if (this.wanted === track) this.wanted = undefined;
    if (this.heard !== track) return;
    this.heard = undefined;
    this.isFalling = false;
  }
}
