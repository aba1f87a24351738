// JSON as people write it, with comments and trailing commas, and errors that point at a line.
import { dirname, isAbsolute, join } from "node:path";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";
import { UserError } from "../../support/user-error.ts";
import { suggestion } from "../../ts/shared/suggestion.ts";

const MAX_LISTED_FAULTS = 5;
const MAX_DEPTH = 64;

interface Fault {
  path: JSONPath;
  message: string;
}

function faultsOf(issue: z.core.$ZodIssue, parent: JSONPath): Fault[] {
  const path = [...parent, ...(issue.path as JSONPath)];
  if (issue.code === "unrecognized_keys") return [{ path: [...path, issue.keys[0]], message: issue.message }];
  if (issue.code === "invalid_union") {
    const [given, types] = [(issue.input as { type?: unknown })?.type, [...issue.message.matchAll(/'(\w+)'/g)]];
    if (typeof given === "string" && types.length > 0)
      return [
        {
          path,
          message: `"${given}" is no type. ${suggestion(
            given,
            types.map(([, type]) => type),
          )}`,
        },
      ];
    // The branch of the right type is the one that was meant.
    const meant = issue.errors.find((branch) => branch.some((at) => at.code !== "invalid_type" || at.path.length > 0));
    if (meant) return meant.flatMap((inner) => faultsOf(inner, path));
  }
  return [{ path, message: issue.message.replace(/^Invalid input: /, "") }];
}

export class JsonDocument {
  private readonly tree: Node;

  constructor(
    readonly file: string,
    private readonly text: string,
  ) {
    this.refuseDeepNesting();
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    if (!tree || errors.length > 0) {
      const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, " $&");
      throw new UserError(`${this.place(errors[0].offset)}: not valid JSON: ${cause.toLowerCase()}.`);
    }
    this.tree = tree;
    this.refuseRepeatedKeys(tree);
  }

  read<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const result = schema.safeParse(getNodeValue(this.tree), { reportInput: true });
    if (result.success) return result.data;
    const faults = result.error.issues.flatMap((issue) => faultsOf(issue, []));
    // A misspelt key also makes a key go missing; the misspelling is the cause, so it is listed first.
    const present = faults.filter(({ path }) => findNodeAtLocation(this.tree, path));
    const missing = faults
      .filter((fault) => !present.includes(fault))
      .map(({ path }) => ({ path, message: "missing" }));
    const lines = [...present, ...missing].map(({ path, message }) => this.describe(path, message));
    throw new UserError(lines.slice(0, MAX_LISTED_FAULTS).join("\n"));
  }

  has(path: JSONPath): boolean {
    return findNodeAtLocation(this.tree, path) !== undefined;
  }

  /** A path that the file gives, with either slash, is relative to it. */
  resolve(name: string): string {
    const portable = name.replaceAll("\\", "/");
    return isAbsolute(portable) ? portable : join(dirname(this.file), portable);
  }

  fail(path: JSONPath, message: string): never {
    throw new UserError(this.describe(path, message));
  }

  private describe(path: JSONPath, message: string): string {
    let node: Node | undefined;
    for (let length = path.length; !node; length--) node = findNodeAtLocation(this.tree, path.slice(0, length));
    const name = path.map((step, i) => (typeof step === "number" ? `[${step}]` : i > 0 ? `.${step}` : step)).join("");
    const { offset } = node.parent?.type === "property" ? node.parent : node;
    return [this.place(offset), name, message].filter(Boolean).join(": ");
  }

  private place(offset: number): string {
    return `${this.file}:${this.text.slice(0, offset).split(/\r\n?|\n/).length}`;
  }

  /** The parser recurses. */
  private refuseDeepNesting(): void {
    const scanner = createScanner(this.text, true);
    for (let depth = 0; scanner.getPosition() < this.text.length; ) {
      scanner.scan();
      const token = this.text[scanner.getTokenOffset()];
      depth = Math.max(0, depth + Number(token === "[" || token === "{") - Number(token === "]" || token === "}"));
      if (depth > MAX_DEPTH)
        throw new UserError(`${this.place(scanner.getTokenOffset())}: it is nested over ${MAX_DEPTH} deep.`);
    }
  }

  private refuseRepeatedKeys(node: Node): void {
    const seen = new Set<string>();
    for (const child of node.children ?? []) {
      if (child.type === "property") {
        const key = child.children?.[0].value;
        if (seen.has(key)) throw new UserError(`${this.place(child.offset)}: the key "${key}" is given twice.`);
        seen.add(key);
      }
      this.refuseRepeatedKeys(child);
    }
  }
}
