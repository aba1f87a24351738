// What differs between compilers and C libraries: numbers, text, stack depth, and errors that cross native code.
import { check, expectEqual, expectWithin, native, thrownBy } from "./harness.ts";

/** Returns a check for when the pending jobs have run. */
export function checkQuickJs(): () => void {
  check("QuickJS prints and parses numbers", () => {
    const texts = [0.1 + 0.2, 1e21, 5e-324, 2 ** 53, -1.5e-7].map(String);
    expectEqual(texts, ["0.30000000000000004", "1e+21", "5e-324", "9007199254740992", "-1.5e-7"]);
    expectEqual([(1.005).toFixed(2), Number("0x1f"), (255.5).toString(16)], ["1.00", 31, "ff.8"]);
    expectEqual(String(3n ** 50n), "717897987691852588770249");
  });
  check("QuickJS computes", () => {
    expectEqual(
      [Math.imul(0x7fffffff, 3), -1 >>> 0, (2 ** 32 + 5) | 0, -7 % 3, Math.round(-2.5)],
      [2147483645, 4294967295, 5, -1, -2],
    );
    expectEqual([...new Int8Array([200, -129]), ...new Uint8ClampedArray([2.5, 300])], [-56, 127, 2, 255]);
    const found = [
      Math.sin(Math.PI / 6),
      Math.atan2(1, 1) / Math.PI,
      Math.log(Math.exp(0.7)),
      0.25 ** 0.5,
      Math.cbrt(0.027),
    ];
    for (const [i, expected] of [0.5, 0.25, 0.7, 0.5, 0.3].entries())
      expectWithin(found[i], expected, 1e-15, `result ${i}`);
  });
  check("QuickJS handles text", () => {
    expectEqual(/(?<word>\p{L}+) (\d+)/u.exec("- Größe 12")?.slice(1), ["Größe", "12"]);
    expectEqual(["Größe".toUpperCase(), "e\u0301".normalize(), JSON.parse('"\\u00e9"')], ["GRÖSSE", "é", "é"]);
    expectEqual(new Date(Date.UTC(2001, 8, 9, 1, 46, 40)).getTime(), 1e12);
  });
  check("QuickJS keeps a large map", () => {
    const squares = new Map(Array.from({ length: 20_000 }, (_, i) => [i, i * i]));
    expectEqual([squares.size, squares.get(12_345), squares.has(20_000)], [20_000, 152_399_025, false]);
  });
  check("endless recursion throws, and deep recursion does not", () => {
    const depthOf = (left: number): number => (left === 0 ? 0 : 1 + depthOf(left - 1));
    expectEqual(
      thrownBy(() => depthOf(-1)),
      "RangeError: Maximum call stack size exceeded",
    );
    expectEqual(depthOf(200), 200);
  });
  check("a kernel's exception reaches the script", () => {
    const thrown = thrownBy(() => native.triangleCount(native.noChains() as never));
    expectEqual(/argument 1 is not a handle of the right kind/.test(thrown) || thrown, true);
  });
  check("the embedded scripts are whole", () => native.parseEmbeddedScripts());

  const order: number[] = [];
  void (async () => order.push(await 2))();
  order.push(1);
  return () => check("promises run in order", () => expectEqual(order, [1, 2]));
}
