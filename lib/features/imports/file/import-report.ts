import { formatValue } from "@/lib/query/format-value";
import type { BatchEffect, BatchReply, CallTotals, ImportOptions } from "../schemas";

export const NO_CALLS: CallTotals = { calls: 0, cost_usd: null, unpriced: 0, unmetered: 0 };

export interface LineRejection {
  /** Its path, if the import is of several files. */
  file?: string;
  line: number;
  field: string | null;
  message: string;
}

/** Rows rejected for one reason. The message is that of the first. */
interface RejectionGroup {
  message: string;
  count: number;
  /** The first few. */
  lines: number[];
  /** The file of each of those, if the import is of several. */
  files?: string[];
}

export interface ImportReport extends BatchEffect {
  accepted: number;
  duplicates: number;
  rejected: number;
  reasons: RejectionGroup[];
  warnings: string[];
}

interface ImportTally {
  add(reply: BatchReply, rejections: LineRejection[], warnings: string[]): void;
  report(): ImportReport;
}

const MAX_REASONS = 30;
const MAX_LINES = 10;
const MAX_WARNINGS = 100;
const ROW_COUNT = / \(([\d,]+) rows?\)$/;

const figure = (count: number): string => count.toLocaleString("en-US");
const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

export function describeCounts({ accepted, duplicates, rejected }: ImportReport): string {
  return `${figure(accepted)} accepted, ${counted(duplicates, "duplicate")}, ${figure(rejected)} rejected`;
}

export function addTotals(a: CallTotals, b: CallTotals): CallTotals {
  return {
    calls: a.calls + b.calls,
    cost_usd: (a.cost_usd ?? b.cost_usd) === null ? null : (a.cost_usd ?? 0) + (b.cost_usd ?? 0),
    unpriced: a.unpriced + b.unpriced,
    unmetered: a.unmetered + b.unmetered,
  };
}

export function describeTotals({ calls, cost_usd }: CallTotals): string {
  if (cost_usd === null) return calls === 0 ? "nothing" : `${counted(calls, "attempt")} of unknown cost`;
  return `${counted(calls, "attempt")} and ${formatValue("usd", cost_usd)}`;
}

/** Such as "3 calls and $1.20, in place of 3 calls and $0.40". */
export function describeEffect({ added, replaced }: BatchEffect): string {
  return describeTotals(added) + (replaced.calls > 0 ? `, in place of ${describeTotals(replaced)}` : "");
}

/** Why a cost is not the whole cost. */
export function describeGaps({ unpriced, unmetered }: CallTotals): string[] {
  return [
    ...(unmetered > 0
      ? [
          `No output count for ${counted(unmetered, "attempt")}, so cost is missing. If a column holds token counts, map it.`,
        ]
      : []),
    ...(unpriced > 0
      ? [
          `No price for ${counted(unpriced, "attempt")}, so cost is missing. Give the model, or add its price under Settings > Prices.`,
        ]
      : []),
  ];
}

export function describeLeftOut({ duplicates, rejected }: ImportReport): string {
  return `Left out: ${counted(duplicates, "duplicate")} and ${counted(rejected, "rejected row")}.`;
}

/** Such as "Recognised as Codex's session logs, in 3 files." Null for one file that is no other program's export. */
export function describeFiles(files: { path?: string; format: { name: string } | null }[]): string | null {
  const names = [...new Set(files.flatMap(({ format }) => format?.name ?? []))];
  const count = files[0]?.path === undefined ? null : counted(files.length, "file");
  if (names.length === 0) return count && `Found ${count} of rows.`;
  return `Recognised as ${new Intl.ListFormat("en-GB").format(names)}${count ? `, in ${count}` : ""}.`;
}

export function describeSkipped(paths: string[]): string {
  const more = paths.length > MAX_LINES ? ` and ${figure(paths.length - MAX_LINES)} more` : "";
  return `Skipped ${counted(paths.length, "other file")}: ${paths.slice(0, MAX_LINES).join(", ")}${more}.`;
}

export function describeOptions({
  defaults = {},
  renames = [],
  ignored = [],
  replace,
  ...others
}: ImportOptions): string[] {
  return [
    ...Object.entries({ ...defaults, ...others }).map(([name, value]) => `${name}: ${value === "\t" ? "tab" : value}`),
    ...renames.map(([from, to]) => `${from} → ${to}`),
    ...(ignored.length > 0 ? [`left out: ${ignored.join(", ")}`] : []),
    ...(replace ? ["replaces earlier imports"] : []),
  ];
}

export function describeLines({ count, lines, files }: RejectionGroup): string {
  const more = count > lines.length ? ` and ${figure(count - lines.length)} more` : "";
  if (files) return lines.map((line, at) => `${files[at]}:${line}`).join(", ") + more;
  return `${count === 1 ? "Line" : "Lines"} ${lines.join(", ")}${more}`;
}

/** Adds up the replies to a file's batches, in bounded memory. */
export function createTally(): ImportTally {
  const totals = { accepted: 0, duplicates: 0, rejected: 0, added: NO_CALLS, replaced: NO_CALLS };
  const reasons = new Map<string, RejectionGroup>();
  const warnings = new Map<string, number>();

  function reject({ file, line, field, message }: LineRejection): void {
    const reason = `${field} ${message.replace(/".*"|-?\d[\d.e+]*/gs, "")}`;
    const isListed = reasons.has(reason) || reasons.size < MAX_REASONS;
    const key = isListed ? reason : "";
    const group = reasons.get(key) ?? { message: isListed ? message : "Other reasons.", count: 0, lines: [] };
    reasons.set(key, group);
    if (group.count++ < MAX_LINES) {
      group.lines.push(line);
      if (file) (group.files ??= []).push(file);
    }
    totals.rejected++;
  }

  function warn(warning: string): void {
    const text = warning.replace(ROW_COUNT, "");
    const rows = Number(ROW_COUNT.exec(warning)?.[1]?.replaceAll(",", "") ?? 0);
    if (warnings.has(text) || warnings.size < MAX_WARNINGS) warnings.set(text, (warnings.get(text) ?? 0) + rows);
    else warnings.set(`Only the first ${MAX_WARNINGS} warnings are listed.`, 0);
  }

  return {
    add({ accepted, duplicates, added, replaced }, rejections, newWarnings) {
      totals.accepted += accepted;
      totals.duplicates += duplicates;
      totals.added = addTotals(totals.added, added);
      totals.replaced = addTotals(totals.replaced, replaced);
      rejections.forEach(reject);
      newWarnings.forEach(warn);
    },
    report: () => ({
      ...totals,
      reasons: structuredClone([...reasons.values()]),
      warnings: [...warnings].map(([text, rows]) => (rows ? `${text} (${counted(rows, "row")})` : text)),
    }),
  };
}
