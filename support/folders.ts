// Folders that leave nothing half done behind.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { atExit } from "./at-exit.ts";

/** A program that was just killed may still be writing there. */
const remove = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

const scratchPrefix = (name: string) => join(tmpdir(), `earshot-${name}-`);

async function inNewFolder<Result>(prefix: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(prefix);
  const callOff = atExit(() => remove(folder));
  try {
    return await work(folder);
  } finally {
    remove(folder);
    callOff();
  }
}

export function inScratchFolder<Result>(name: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  return inNewFolder(scratchPrefix(name), work);
}

export function folderUntilExit(name: string): string {
  const folder = mkdtempSync(scratchPrefix(name));
  atExit(() => remove(folder));
  return folder;
}

/** Fills `folder` once. It appears whole or not at all, so an interrupted or parallel run leaves no half of it. */
export async function cachedFolder(folder: string, fill: (staging: string) => Promise<void>): Promise<string> {
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  await inNewFolder(`${folder}.partial-`, async (staging) => {
    await fill(staging);
    if (!existsSync(folder)) renameSync(staging, folder);
  });
  return folder;
}
