// JSON as people write it: with comments, trailing commas or a byte order mark.
import { type ParseError, printParseErrorCode, visit } from "jsonc-parser";

/** Levels of nesting. Chosen by hand: far more than a bank needs, and few enough for the parser's recursion. */
const MAX_DEPTH = 64;

/** Throws a SyntaxError that gives the line. A repeated key is one too, since it would silently hide the first. */
export function parseJson(text: string): unknown {
  const root: unknown[] = [];
  const open: object[] = [root];
  let key = "";
  const fail = (fault: string, line: number) => {
    throw new SyntaxError(`line ${line + 1}: ${fault}`);
  };
  const put = (value: unknown) => {
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: object, line: number) => {
    put(container);
    if (open.push(container) > MAX_DEPTH) fail("it is nested too deeply", line);
  };
  const words = (code: ParseError["error"]) => printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
  visit(
    text.replace(/^\uFEFF/, ""),
    {
      onObjectBegin: (_, __, line) => begin({}, line),
      onArrayBegin: (_, __, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, _, __, line) {
        if (Object.hasOwn(open[open.length - 1], name)) fail(`the key "${name}" is there twice`, line);
        key = name;
      },
      onLiteralValue: put,
      onError: (code, _, __, line) => fail(`this is not JSON (${words(code).toLowerCase()})`, line),
    },
    { allowTrailingComma: true },
  );
  return root[0];
}
