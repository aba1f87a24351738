export function report(name: string, value: unknown): void {
  console.log(`REPORT ${name}\t${JSON.stringify(value)}`);
}

export function thrownBy(work: () => unknown): string {
  try {
    work();
    return "nothing";
  } catch (error) {
    return (error as Error).message;
  }
}
