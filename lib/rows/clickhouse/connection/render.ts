import type { Sql } from "@/lib/db/sql";

function literalOf(value: unknown): string {
  if (typeof value === "string") return `'${value.replace(/[\\']/g, "\\$&")}'`;
  if (Array.isArray(value)) return `[${value.map(literalOf).join()}]`;
  if (typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (value === Infinity || value === -Infinity) return value > 0 ? "inf" : "-inf";
  throw new TypeError(`ClickHouse has no literal for ${String(value)}.`);
}

/**
 * A statement's text, with its values as literals. The server's own parameters will not do: a projection's definition takes
 * none, and they travel in the address, which is too short for a long list of ids.
 */
export const render = ({ strings, values }: Sql): string =>
  strings.reduce((text, next, at) => text + literalOf(values[at - 1]) + next);
