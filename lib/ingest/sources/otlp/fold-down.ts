import type { SpanNode } from "@/lib/trace/span-nodes";

/** A value for each node, by its id, made from that of the node above. Each is climbed through once, and a ring is cut. */
export function foldDown<Value>(
  nodes: ReadonlyMap<string, SpanNode>,
  aboveOf: (node: SpanNode) => SpanNode | undefined,
  atTop: Value,
  under: (above: SpanNode, value: Value) => Value,
): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const start of nodes.values()) {
    const climbed: SpanNode[] = [];
    let above: SpanNode | undefined = start;
    for (; above && !values.has(above.id); above = aboveOf(above)) {
      values.set(above.id, atTop);
      climbed.push(above);
    }
    for (const node of climbed.reverse()) {
      if (above) values.set(node.id, under(above, values.get(above.id)!));
      above = node;
    }
  }
  return values;
}
