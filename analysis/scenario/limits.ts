/** Past these a scenario is refused. They are round figures that bound memory and time. */
export const LIMITS = {
  scenarioMegabytes: 4,
  meshMegabytes: 128,
  triangles: 1_000_000,
  polygonCorners: 10_000,
  metres: 100_000,
};
