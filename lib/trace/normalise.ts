import { createDefaults } from "./defaults";
import type { Dimension } from "./dimensions";
import type { RowDraft } from "./draft";
import { createKeyResolver } from "./key-resolver";
import { readDraft } from "./read-draft";
import { Rejection } from "./rejection";
import type { TraceRow } from "./row";
import { scrubError } from "./scrub-error";
import { settleItl } from "./settle-itl";
import { settleOutcome } from "./settle-outcome";
import { settleUsage } from "./settle-usage";
import { isLongerThan, MAX_TEXT_LENGTH, quote } from "./text";
import { createZoneClock } from "./time-zone";
import { fillFromMetadata } from "./user-and-session";
import { isBlank, isRecord } from "./values";
import { createWarningLog, type WarningLog } from "./warnings";

interface NormaliserOptions {
  /** When the request arrived, in epoch milliseconds. */
  now: number;
  /** The zone of timestamps that name none. Default UTC. */
  timezone?: string;
  defaults?: Partial<Record<Dimension, string>>;
  renames?: Array<[from: string, to: string]>;
  keepErrorBodies: boolean;
}

export type Normalised = { row: TraceRow } | { field: string | null; message: string };

export interface Normaliser {
  /** `index` is the row's place in its request, by default one past the last. */
  normalise(value: unknown, index?: number): Normalised;
  warnings(): string[];
  warnedRows: WarningLog["rows"];
  /** The service that a row names, even if the row is rejected. */
  serviceOf(value: Record<string, unknown>): string | null;
}

// prettier-ignore
const EVIDENCE_OF_A_CALL = [
  "model", "model_version", "input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens",
  "reasoning_tokens", "delivered_tokens", "queue_ms", "ttft_ms", "itl_ms", "max_gap_ms", "duration_ms",
  "http_status", "error", "error_type", "limit_class", "billed_items",
] as const;

function describesCall({ row, claims }: RowDraft): boolean {
  return claims.status !== null || EVIDENCE_OF_A_CALL.some((field) => row[field] !== null);
}

/**
 * Makes the normaliser of one request, which turns each sent value into a row that Postgres will take, or says why
 * not. Throws a 400 for a bad time zone, default or rename.
 */
export function createNormaliser(options: NormaliserOptions): Normaliser {
  const { now, keepErrorBodies } = options;
  const log = createWarningLog();
  const { warn } = log;
  const context = { now, warn, clock: createZoneClock(options.timezone, warn) };
  const resolveKey = createKeyResolver(options.renames ?? []);
  const applyDefaults = createDefaults(options.defaults ?? {}, context);
  let idPrefix: string | undefined;
  let generatedIds = 0;

  /** A request's ids share a prefix, so that they land on neighbouring pages of the primary key. */
  function generateId(): string {
    warn("A row without an id was given one, so a resend would count again. Send an id to make resending safe.");
    return `${(idPrefix ??= crypto.randomUUID())}-${generatedIds++}`;
  }

  function toRow(value: unknown): TraceRow {
    if (!isRecord(value)) {
      throw new Rejection(null, `The row is ${quote(value)}. Send an object, such as {"model": "gpt-4o"}.`);
    }
    const draft = readDraft(value, resolveKey, context);
    const { row, claims } = draft;
    settleUsage(draft, warn);
    fillFromMetadata(row);
    applyDefaults(draft);

    row.kind = claims.kind ?? "llm";
    if (row.kind === "llm" && !describesCall(draft)) {
      throw new Rejection(null, "The row describes no call. Give it a model, a token count, a timing or a status.");
    }
    row.id = claims.id ?? generateId();
    row.retry_count = claims.retry_count ?? 0;
    row.received_at = claims.received_at ?? now;
    row.timestamp = claims.timestamp ?? row.received_at;

    settleOutcome(draft, warn);
    settleItl(row);
    row.error = keepErrorBodies ? scrubError(row.error) : null;
    return row;
  }

  return {
    normalise(value, index) {
      log.nextRow(index);
      try {
        return { row: toRow(value) };
      } catch (error) {
        if (error instanceof Rejection) return { field: error.field, message: error.message };
        throw error;
      }
    },
    warnings: log.list,
    warnedRows: log.rows,
    serviceOf(value) {
      for (const key in value) {
        const target = resolveKey(key);
        if (target.to !== "row" || target.field.name !== "service") continue;
        const sent = value[key];
        if (isBlank(sent) || typeof sent === "object") continue;
        return isLongerThan(String(sent), MAX_TEXT_LENGTH) ? null : String(sent);
      }
      return null;
    },
  };
}
