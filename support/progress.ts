// Progress goes to standard error, so that standard output holds results alone.

const CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";

export function progress(message: string): void {
  console.error(`» ${message}`);
}

/** Where there is no terminal, only the label is printed. It never goes back. */
export class ProgressBar {
  private share = 0;

  constructor(
    label: string,
    private readonly stream: Pick<NodeJS.WriteStream, "isTTY" | "write"> = process.stderr,
  ) {
    progress(label);
    this.show(0);
  }

  show(share: number): void {
    if (!this.stream.isTTY) return;
    this.share = Math.max(this.share, Math.min(share, 1));
    const bar = "█".repeat(Math.round(CELLS * this.share)).padEnd(CELLS, "░");
    this.stream.write(`${CLEAR_LINE}  ${bar} ${Math.floor(100 * this.share)} %`);
  }

  end(): void {
    if (this.stream.isTTY) this.stream.write(CLEAR_LINE);
  }
}
