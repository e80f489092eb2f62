import { isDimension } from "@/lib/trace/dimensions";
import { CONTEXT_FIELDS } from "@/lib/trace/fields";
import { knownTarget } from "@/lib/trace/key-resolver";
import { MAX_METADATA_KEYS } from "@/lib/trace/metadata";
import { quote } from "@/lib/trace/text";
import { ID_KEYS, idIn, isMoreThanId, isPersonalField, PERSONAL_FIELDS } from "@/lib/trace/user-and-session";
import { setOwn } from "@/lib/trace/values";
import { firstOf, isMissing, recordIn } from "./dialect";
import { DIALECTS } from "./dialects/all";
import { isLabel } from "./free-text";
import { joinTables } from "./read-call";
import type { Attributes, SpanFields } from "./span";

const OWN_PREFIX = "tokenscope.";
/** A row's identity and its place in the trace always come from the span itself. */
const RESERVED = ["id", "trace_id", "parent_id", "received_at"];
/** Enough for the normaliser to see that there are too many, and say so. */
const MAX_PROPERTIES = 4 * MAX_METADATA_KEYS;

const PLACE_NAMES = joinTables(DIALECTS.map(({ place }) => place));
const METADATA_NAMES = joinTables(DIALECTS.map(({ metadata }) => metadata));
const PROPERTIES = DIALECTS.flatMap(({ properties }) => properties ?? []);
const PROPERTY_PREFIXES = PROPERTIES.flatMap((source) => ("prefix" in source ? source.prefix : []));
const PROPERTY_OBJECTS = PROPERTIES.flatMap((source) => ("json" in source ? source.json : []));
const LABEL_PREFIXES = DIALECTS.flatMap(({ labelPrefixes }) => labelPrefixes ?? []);
const PERSONAL_KEYS = new Set(Object.values(ID_KEYS).flat());

/** What the application says of a span: who and where, and any field that it sets as `tokenscope.*`. */
export interface Labels {
  fields: SpanFields;
  metadata?: SpanFields;
  warnings: string[];
}

function fieldNamed(key: string): string | undefined {
  const target = knownTarget(key);
  return target && "field" in target ? target.field.name : undefined;
}

function addMetadata(labels: Labels, key: string, value: unknown): void {
  setOwn((labels.metadata ??= {}), key, value);
}

/** Gives whether the key names a dimension, other than the user or the session: those are metadata as well. */
function addLabel(labels: Labels, key: string, value: unknown): boolean {
  const named = fieldNamed(key);
  const field = CONTEXT_FIELDS.find((name) => name === named && !isPersonalField(name));
  if (field && typeof value !== "object" && !isMissing(value)) labels.fields[field] = value;
  return field !== undefined;
}

function addProperty(labels: Labels, key: string, value: unknown): void {
  // Frameworks put their own state here too, which is not the sender's mistake.
  if (addLabel(labels, key, value) || typeof value === "object" || isMissing(value)) return;
  if (typeof value !== "string" || isLabel(key, value)) addMetadata(labels, key, value);
  else
    labels.warnings.push(
      `The property ${quote(key)} was not stored, because it may hold content. To keep it, set tokenscope.metadata.KEY.`,
    );
}

function addOwn(labels: Labels, key: string, value: unknown): void {
  const field = fieldNamed(key) ?? key;
  if (isMissing(value) || RESERVED.includes(field)) return;
  if (key.startsWith("metadata.")) addMetadata(labels, key.slice("metadata.".length), value);
  else if (field !== "metadata") setOwn(labels.fields, field, value);
  else for (const [name, item] of entriesIn(value)) addMetadata(labels, name, item);
}

const entriesIn = (json: unknown): [string, unknown][] => Object.entries(recordIn(json)).slice(0, MAX_PROPERTIES);

/** Those of the span's metadata come first, as for any row. `others` are the attributes that are not kept there. */
function addUserAndSession(labels: Labels, others: SpanFields): void {
  for (const field of PERSONAL_FIELDS) {
    if (labels.fields[field] !== undefined) continue;
    const kept = idIn(labels.metadata, field);
    const id = kept ?? idIn(others, field);
    if (id === null) continue;
    if (kept !== null || !isMoreThanId(id)) labels.fields[field] = id;
    else
      labels.warnings.push(
        `A ${field} was not stored, because it looks like an email address or a name. To keep it, set tokenscope.${field}.`,
      );
  }
}

/** Later sources overrule earlier ones: the dialects' names, the application's properties, then `tokenscope.*`. */
export function readLabels(attributes: Attributes): Labels {
  const labels: Labels = { fields: {}, warnings: [] };
  const otherIds: SpanFields = {};
  for (const [field, names] of PLACE_NAMES) {
    const value = firstOf(attributes, names);
    if (value !== undefined) (isPersonalField(field) ? otherIds : labels.fields)[field] = value;
  }
  for (const [key, names] of METADATA_NAMES) {
    const value = firstOf(attributes, names);
    if (value !== undefined && typeof value !== "object") addMetadata(labels, key, value);
  }
  for (const name of PROPERTY_OBJECTS) {
    if (attributes.has(name))
      for (const [key, value] of entriesIn(attributes.get(name))) addProperty(labels, key, value);
  }

  const own: string[] = [];
  let properties = 0;
  for (const key of attributes.keys()) {
    if (key.startsWith(OWN_PREFIX)) own.push(key);
    for (const prefix of LABEL_PREFIXES) {
      if (!key.startsWith(prefix)) continue;
      const name = key.slice(prefix.length);
      if (PERSONAL_KEYS.has(name)) otherIds[name] ??= attributes.get(key);
      else addLabel(labels, name, attributes.get(key));
    }
    for (const prefix of PROPERTY_PREFIXES) {
      if (key.startsWith(prefix) && properties++ < MAX_PROPERTIES) {
        addProperty(labels, key.slice(prefix.length), attributes.get(key));
      }
    }
  }
  for (const key of own.slice(0, MAX_PROPERTIES)) addOwn(labels, key.slice(OWN_PREFIX.length), attributes.get(key));
  addUserAndSession(labels, otherIds);
  return labels;
}

/** A resource speaks for all of its spans, so it can give dimensions, but not what a span is or what it counted. */
export function readResourceLabels(resource: Attributes): Labels {
  const { fields, ...rest } = readLabels(resource);
  const shared = Object.entries(fields).filter(([name]) => isDimension(name) && name !== "kind");
  return { ...rest, fields: Object.fromEntries(shared) };
}
