// The banks that are loaded. Each is read again when its file or its resource changes.

import { ChangeWatch } from "../../bindings/change-watch.ts";
import { Resource, ResourceLoader } from "../../bindings/generated/godot.ts";
import { refuse } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { type Bank, BankError, type Track } from "../../events/bank.ts";
import { parseJson } from "../../events/json.ts";
import { readBank } from "../../events/read-bank.ts";
import { Rows } from "../../events/rows.ts";
import { bytesOfFile, digestOfFile, fileExists, folderOf, textOfFile } from "../common/files.ts";
import { BankResource } from "./bank-resource.ts";
import { loadRecording, type Stream } from "./recordings.ts";

/**
 * The time between checks for edited banks. Chosen by hand: each check hashes their files, and a longer time delays a
 * reload.
 */
const CHECK_SECONDS = 0.5;

type Key = string | InstanceId;

interface Entry {
  path: string;
  resource?: Resource;
  /** Undefined until it has been good. */
  bank?: Bank<Stream>;
  /** The files whose change is a reason to read it again, with their digests. */
  files: Map<string, string>;
}

const isBankResource = (value: unknown): value is Resource => Resource.is(value) && value.is_class("EarshotBank");
const isAbsolute = (path: string) => /^(\w+:)?\//.test(path);

function keyOf(source: unknown): Key | undefined {
  if (typeof source === "string") return isAbsolute(source) ? source : `res://${source}`;
  return isBankResource(source) ? source.get_path() || source.get_instance_id() : undefined;
}

function readJson({ path, files }: Entry): Bank<Stream> {
  if (!fileExists(path)) throw new BankError("the file is missing.");
  if (bytesOfFile(path).includes(0)) throw new BankError("it is no UTF-8 text. Save it as that.");
  const known = new Map<string, ReturnType<typeof loadRecording>>();
  return readBank(parseJson(textOfFile(path)), (given) => {
    const file = given.replaceAll("\\", "/");
    const whole = isAbsolute(file) ? file : folderOf(path) + file;
    const recording = known.get(whole) ?? loadRecording(whole);
    known.set(whole, recording);
    if (typeof recording === "string") files.set(whole, digestOfFile(whole));
    return recording;
  });
}

export class Banks {
  rows = new Rows<Stream>([]);
  private readonly entries = new Map<Key, Entry>();
  private readonly edits = new ChangeWatch<Entry>();
  private listed: string[] = [];
  private checkedAtSeconds = 0;

  /** A path or an EarshotBank. A bank that is refused is tried again once it is edited. */
  load(source: unknown): boolean {
    const key = keyOf(source);
    if (key === undefined) {
      refuse("Earshot.load_bank takes the path of a bank, or an EarshotBank.");
      return false;
    }
    const entry: Entry = this.entries.get(key) ?? { path: typeof key === "string" ? key : "", files: new Map() };
    if (isBankResource(source)) entry.resource = source;
    this.entries.set(key, entry);
    return this.read(entry, false);
  }

  unload(source: unknown): void {
    const key = keyOf(source) ?? "";
    const entry = this.entries.get(key);
    if (!entry) return;
    this.entries.delete(key);
    this.edits.delete(entry);
    this.index();
  }

  /** Follows the setting that lists banks. */
  takeList(paths: string[]): void {
    const before = this.listed;
    if (paths === before) return;
    this.listed = paths;
    for (const path of before) if (!paths.includes(path)) this.unload(path);
    for (const path of paths) if (!before.includes(path)) this.load(path);
  }

  /** The later bank's comes first. */
  tracks(): Track<Stream>[] {
    return this.banks()
      .toReversed()
      .flatMap(({ music }) => music);
  }

  lookForEdits(seconds: number): void {
    if (seconds - this.checkedAtSeconds < CHECK_SECONDS) return;
    this.checkedAtSeconds = seconds;
    for (const entry of this.edits.poll()) this.read(entry, false);
    for (const entry of this.entries.values())
      if ([...entry.files].some(([file, digest]) => digestOfFile(file) !== digest)) this.read(entry, true);
  }

  private banks(): Bank<Stream>[] {
    return [...this.entries.values()].flatMap(({ bank }) => bank ?? []);
  }

  private index(): void {
    this.rows = new Rows(this.banks());
  }

  private read(entry: Entry, hasFileChanged: boolean): boolean {
    // A refused resource may not get as far as naming its parts again.
    entry.files = new Map(
      [entry.path, ...(entry.resource ? entry.files.keys() : [])].map((file) => [file, digestOfFile(file)]),
    );
    try {
      entry.bank = /\.json$/i.test(entry.path) ? readJson(entry) : this.readResource(entry, hasFileChanged);
    } catch (error) {
      if (!(error instanceof BankError || error instanceof SyntaxError)) throw error;
      const name = entry.path || (native.isAlive(entry.resource ?? {}) && entry.resource?.get_name()) || "with no file";
      const stop = error.message.endsWith(".") || error.message.endsWith("?") ? "" : ".";
      refuse(`The bank ${name} is refused: ${error.message}${stop}${entry.bank ? " It stays as it was." : ""}`);
      return false;
    }
    this.index();
    return true;
  }

  private readResource(entry: Entry, hasFileChanged: boolean): Bank<Stream> {
    if (hasFileChanged || !entry.resource) {
      if (!ResourceLoader.exists(entry.path)) throw new BankError("the file is missing.");
      const mode = hasFileChanged ? ResourceLoader.CACHE_MODE_IGNORE_DEEP : ResourceLoader.CACHE_MODE_REUSE;
      const loaded = ResourceLoader.load(entry.path, "", mode);
      if (!isBankResource(loaded)) throw new BankError("it is no EarshotBank, or a file that it needs is missing.");
      entry.resource = loaded;
    }
    const written = new BankResource(entry.resource);
    this.edits.set(entry, written.watched);
    for (const [part] of entry.path ? written.watched : []) {
      const file = (part as Resource).get_path().replace(/::.*/, "");
      entry.files.set(file, digestOfFile(file));
    }
    return readBank(written.document, (name) => written.load(name));
  }
}
