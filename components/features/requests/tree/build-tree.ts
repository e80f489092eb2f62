import type { ApiRow } from "@/lib/trace/present";

/** What a line shows of its row. */
export type RowOutline = Pick<
  ApiRow,
  "id" | "retry_count" | "parent_id" | "timestamp" | "kind" | "name" | "model" | "status" | "duration_ms"
>;

export interface TreeLine<Row extends RowOutline = RowOutline> {
  row: Row;
  depth: number;
  /** How many of the lines that follow lie under this one. */
  descendants: number;
  /** Milliseconds from the start of the trace. */
  start: number;
  /** Why a row that names a parent stands at the top. */
  fault: "missing_parent" | "cycle" | null;
}

interface TreeNode<Row extends RowOutline = RowOutline> extends TreeLine<Row> {
  parent?: TreeNode<Row>;
  children: TreeNode<Row>[];
}

/** Attempts share an id, so a child goes under the last one that had started by then. */
function linkParents(nodes: TreeNode[]): void {
  const byId = new Map<string, TreeNode[]>();
  for (const node of nodes) if (!byId.get(node.row.id)?.push(node)) byId.set(node.row.id, [node]);
  for (const node of nodes) {
    if (node.row.parent_id === null) continue;
    const attempts = byId.get(node.row.parent_id);
    if (attempts) node.parent = attempts.findLast(({ start }) => start <= node.start) ?? attempts[0];
    else node.fault = "missing_parent";
  }
}

/** Cuts each ring of parents at its earliest row. */
function breakCycles(nodes: TreeNode[]): void {
  const walkOf = new Map<TreeNode, TreeNode>();
  for (const origin of nodes) {
    const path: TreeNode[] = [];
    let node: TreeNode | undefined = origin;
    for (; node && !walkOf.has(node); node = node.parent) {
      walkOf.set(node, origin);
      path.push(node);
    }
    if (!node || walkOf.get(node) !== origin) continue;
    const earliest = path.slice(path.indexOf(node)).reduce((a, b) => (b.start < a.start ? b : a));
    earliest.parent = undefined;
    earliest.fault = "cycle";
  }
}

/** Every row once, each after its parent, siblings in order of time. It never recurses, so any depth is safe. */
export function buildTree<Row extends RowOutline>(rows: Row[]): TreeLine<Row>[] {
  const first = rows.reduce((least, row) => Math.min(least, Date.parse(row.timestamp)), Infinity);
  const nodes = rows
    .map((row): TreeNode<Row> => ({
      row,
      depth: 0,
      descendants: 0,
      start: Date.parse(row.timestamp) - first,
      fault: null,
      children: [],
    }))
    .sort((a, b) => a.start - b.start || a.row.retry_count - b.row.retry_count);
  linkParents(nodes);
  breakCycles(nodes);

  const stack: TreeNode<Row>[] = [];
  for (const node of nodes.toReversed()) (node.parent?.children ?? stack).push(node);
  const lines: TreeNode<Row>[] = [];
  for (let node = stack.pop(); node; node = stack.pop()) {
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    lines.push(node);
    for (const child of node.children) stack.push(child);
  }
  for (const { parent, descendants } of lines.toReversed()) if (parent) parent.descendants += descendants + 1;
  return lines.map(({ parent, children, ...line }) => line);
}

/** The lines that no collapsed line hides. */
export function visibleLines<Line extends TreeLine>(lines: Line[], isCollapsed: (line: Line) => boolean): Line[] {
  const shown: Line[] = [];
  for (let at = 0, line = lines[0]; line; line = lines[at]) {
    shown.push(line);
    at += 1 + (isCollapsed(line) ? line.descendants : 0);
  }
  return shown;
}
