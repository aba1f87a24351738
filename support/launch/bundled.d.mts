/** The path of an up-to-date bundle of a TypeScript entry point, which is given relative to the repository. */
export function bundled(entry: string): Promise<string>;
