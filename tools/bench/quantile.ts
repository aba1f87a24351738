export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

export function medianOf<Item>(items: Item[], figure: (item: Item) => number): number {
  return quantile(items.map(figure), 0.5);
}
