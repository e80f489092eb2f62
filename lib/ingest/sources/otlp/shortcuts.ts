// A new span takes labels from the rows above it, and turns a call above it into a wrapper. To climb a long chain for each
// export would take quadratic time, so a deep row stands in for its ancestors: it holds their labels as its own, and
// `skip_to` leads to the only one that may still be a call.
import type { SpanNode } from "@/lib/trace/span-nodes";
import { holdingLabels, type Inherited } from "./inherit-labels";
import { foldDown } from "./fold-down";
import { isUnderAdvisor, nextAbove } from "./span-tree";

/** Rows with fewer ancestors than this are cheap to climb from. */
const DEEP = 8;

/** The `skip_to` of each deep node, by its id. `repeats` are calls no longer. */
export function findShortcuts(nodes: ReadonlyMap<string, SpanNode>, repeats: ReadonlySet<string>): Map<string, string> {
  const endsClimb = ({ id, kind }: SpanNode): boolean => kind === "tool" || (kind === "llm" && !repeats.has(id));
  // With no call or tool above, it leads to the highest row, whose parent may yet arrive.
  const places = foldDown<{ depth: number; stop?: string }>(
    nodes,
    (node) => nextAbove(node, nodes),
    { depth: 0 },
    (above, { depth, stop }) => ({
      depth: above.skip_to ? DEEP : depth + 1,
      stop: endsClimb(above) ? above.id : (stop ?? above.id),
    }),
  );
  const shortcuts = new Map<string, string>();
  for (const node of nodes.values()) {
    const { depth, stop } = places.get(node.id)!;
    // A round of a tool loop is settled with the others, which are found through its parent.
    if (depth < DEEP || (node.model !== null && isUnderAdvisor(node, nodes))) continue;
    shortcuts.set(node.id, node.kind === "tool" ? node.id : stop!);
  }
  return shortcuts;
}

/** The labelled span with this shortcut, or with none if it cannot hold its labels; the same object if nothing changes. */
export function withShortcut<Node extends SpanNode>(node: Node, shortcut?: string | null, inherited?: Inherited): Node {
  if (!shortcut) return node;
  const holding = holdingLabels(node, inherited);
  const skip_to = holding && shortcut;
  return holding === node && skip_to === node.skip_to ? node : { ...(holding ?? node), skip_to };
}
