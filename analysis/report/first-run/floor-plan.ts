// A scenario's boxes from above, cut at the height of the listener's ears.
import { Box2, Vector2 } from "three";
import type { Pair, Point, Scenario } from "../../scenario/scenario.ts";
import { AREA, tickStep, titledSvg } from "../axes.ts";

const fromAbove = ([x, , z]: Point) => new Vector2(x, z);

export function floorPlanSvg({ pieces }: Scenario, { source, receiver }: Pair): string {
  const height = receiver.position[1];
  const walls = pieces
    .filter((piece) => piece.kind === "box")
    .filter(({ min, max }) => min[1] <= height && height < max[1])
    .map(({ min, max }) => new Box2(fromAbove(min), fromAbove(max)));
  const ends = new Box2().setFromPoints([source, receiver].map(({ position }) => fromAbove(position)));
  const whole = walls.reduce((box, wall) => box.union(wall), ends);
  const size = whole.getSize(new Vector2());
  const scale = Math.min((AREA.right - AREA.left) / size.x, (AREA.bottom - AREA.top - 10) / size.y);
  const placed = (point: Vector2) =>
    point
      .clone()
      .sub(whole.min)
      .multiplyScalar(scale)
      .add(new Vector2(AREA.left, AREA.top))
      .toArray()
      .map((it) => Number(it.toFixed(1)));

  const outlines = walls.map(({ min, max }) => {
    const [[left, top], [right, bottom]] = [min, max].map(placed);
    return `<path class="wall" d="M${left} ${top}H${right}V${bottom}H${left}Z"/>`;
  });
  const marks = Object.entries({ sound: source, listener: receiver }).map(([name, { position }]) => {
    const [x, y] = placed(fromAbove(position));
    return `<g class="${name}"><circle cx="${x}" cy="${y}" r="4"/><text x="${x + 7}" y="${y + 4}">${name}</text></g>`;
  });
  const metres = tickStep(size.x, 6);
  const [barEnd, barY] = [(AREA.left + metres * scale).toFixed(1), AREA.bottom + 10];
  const bar = `<path class="bar" d="M${AREA.left} ${barY}H${barEnd}"/><text x="${barEnd}" y="${barY}" dx="5" dy="4">${metres} m</text>`;
  return titledSvg("From above", [...outlines, ...marks, bar]);
}
