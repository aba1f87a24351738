import { runChecked } from "../../support/process.ts";

/** By its script where npm started this process, since on Windows `npm` itself is a batch file. */
export function npm(cwd: string, ...args: string[]): Promise<string> {
  const script = process.env.npm_execpath;
  const options = { cwd, timeoutSeconds: 900 };
  return script?.endsWith("npm-cli.js")
    ? runChecked(process.execPath, [script, ...args], options)
    : runChecked("npm", args, options);
}
