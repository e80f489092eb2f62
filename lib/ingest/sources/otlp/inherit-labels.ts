import { isDeepStrictEqual } from "node:util";
import { metadataKey } from "@/lib/trace/dimensions";
import { CONTEXT_FIELDS, type ContextField } from "@/lib/trace/fields";
import { MAX_METADATA_KEYS } from "@/lib/trace/metadata";
import type { SpanNode } from "@/lib/trace/span-nodes";
import { storable } from "@/lib/trace/text";
import { setOwn } from "@/lib/trace/values";
import { ADVISOR } from "./dialects/spring-ai";
import type { Labels } from "./read-labels";
import { foldDown } from "./fold-down";

/** Values by dimension, such as `tenant` or `metadata.plan`, the nearest span's first. */
export type Inherited = ReadonlyMap<string, string | number | boolean>;

const NONE: Inherited = new Map();
/** One span's metadata is copied to every row below it, of which there may be thousands. */
const MAX_INHERITED_METADATA_LENGTH = 2048;
/** These name one span, and say nothing of those below. */
const NOT_LABELS = ["response_id", ADVISOR];

/** The dimensions that these labels set, of those that are inherited. */
export function labelNames({ fields, metadata = {} }: Labels): string[] {
  const keys = Object.keys(metadata).filter((key) => key && !NOT_LABELS.includes(key));
  const inMetadata = keys.slice(0, MAX_METADATA_KEYS).map((key) => `metadata.${storable(key)}`);
  return [...CONTEXT_FIELDS.filter((field) => fields[field] !== undefined), ...inMetadata];
}

function labelOf(node: SpanNode, name: string): string | number | boolean | null {
  const key = metadataKey(name);
  if (key === null) return node[name as ContextField];
  return node.metadata && Object.hasOwn(node.metadata, key) ? node.metadata[key]! : null;
}

/** What a span hands to its children: its own labels, then those that it was handed. */
function handedDown(node: SpanNode, inherited: Inherited): Inherited {
  if (!node.own_labels?.length) return inherited;
  const labels = new Map<string, string | number | boolean>();
  let room = MAX_INHERITED_METADATA_LENGTH;
  for (const [name, value] of [...node.own_labels.map((own) => [own, labelOf(node, own)] as const), ...inherited]) {
    if (value === null || labels.has(name)) continue;
    const length = metadataKey(name) === null ? 0 : name.length + String(value).length;
    if (length > room) continue;
    room -= length;
    labels.set(name, value);
  }
  return labels;
}

/** What each span's known ancestors hand it, by its id. */
export const inheritedLabels = (nodes: ReadonlyMap<string, SpanNode>): Map<string, Inherited> =>
  foldDown(nodes, ({ parent_id }) => nodes.get(parent_id ?? ""), NONE, handedDown);

/**
 * The labelled span with all that it hands down as its own, so that it needs no ancestor; the same object if it has them
 * already. Null if the row cannot hold them, as when its metadata is full.
 */
export function holdingLabels<Node extends SpanNode>(node: Node, inherited: Inherited = NONE): Node | null {
  const own = node.own_labels;
  if (!own) return null;
  const handed = handedDown(node, inherited);
  const gained = [...handed.keys()].filter((name) => !own.includes(name));
  const holding = gained.length > 0 ? { ...node, own_labels: [...own, ...gained] } : node;
  return isDeepStrictEqual([...handedDown(holding, NONE)], [...handed]) ? holding : null;
}

/** How many labels each of the nodes hands down. Further ancestors only add to them, so the same count means the same labels. */
export function countHandedDown(nodes: ReadonlyMap<string, SpanNode>): (node: SpanNode) => number {
  const inherited = inheritedLabels(nodes);
  return (node) => handedDown(node, inherited.get(node.id)!).size;
}

/**
 * The span with the inherited labels in place of its resource's and the URL's; the same object if it has them already.
 * A row that does not say which labels are its own keeps them all.
 */
export function withLabels<Node extends SpanNode>(node: Node, inherited: Inherited = NONE): Node {
  let labelled = node;
  for (const [name, value] of inherited) {
    if (!node.own_labels || node.own_labels.includes(name) || labelOf(node, name) === value) continue;
    const key = metadataKey(name);
    if (labelled === node) labelled = { ...node, metadata: node.metadata && { ...node.metadata } };
    if (key === null) labelled[name as ContextField] = String(value);
    else if (labelOf(node, name) !== null || Object.keys(labelled.metadata ?? {}).length < MAX_METADATA_KEYS) {
      setOwn((labelled.metadata ??= {}), key, value);
    }
  }
  return labelled;
}
