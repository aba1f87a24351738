// The setting that gives materials by name or group, so that an imported level needs no tags.
import type { Node } from "../../../bindings/generated/godot.ts";
import { NamePattern } from "./name-pattern.ts";

const GROUP_PREFIX = "group:";

export interface Rule {
  key: string;
  value: unknown;
}

export class MaterialMap {
  readonly isEmpty: boolean;
  private readonly groups: Rule[];
  private readonly names: (Rule & { pattern: NamePattern })[];

  /** Godot does not keep a dictionary's order, so the most exact pattern wins. */
  constructor(table: Record<string, unknown>) {
    const exactness = (key: string) => key.replaceAll("*", "").length;
    const rules = Object.entries(table)
      .map(([key, value]) => ({ key, value }))
      .sort((a, b) => exactness(b.key) - exactness(a.key) || (a.key < b.key ? -1 : 1));
    this.isEmpty = rules.length === 0;
    this.groups = rules.filter(({ key }) => key.startsWith(GROUP_PREFIX));
    this.names = rules
      .filter(({ key }) => !key.startsWith(GROUP_PREFIX))
      .map((rule) => ({ ...rule, pattern: new NamePattern(rule.key) }));
  }

  forName(name: string): Rule | undefined {
    return name ? this.names.find(({ pattern }) => pattern.matches(name)) : undefined;
  }

  forNode(node: Node): Rule | undefined {
    if (this.isEmpty) return undefined;
    return (
      this.groups.find(({ key }) => node.is_in_group(key.slice(GROUP_PREFIX.length))) ?? this.forName(node.get_name())
    );
  }
}
