import { readBilledItems } from "./billed-items";
import { errorText, readErrorBody } from "./error-body";
import type { Field } from "./fields";
import { readHeaders } from "./headers";
import { readMetadata } from "./metadata";
import { providerName } from "./providers";
import { MAX_ROW_COST_USD } from "./row";
import { readSafety } from "./safety";
import { MAX_TEXT_LENGTH } from "./text";
import type { ZoneClock } from "./time-zone";
import { readTimestamp } from "./timestamp";
import { readUsage } from "./usage/read-usage";
import { asId, isPersonalField } from "./user-and-session";
import { MAX_MILLISECONDS, readAmount, readBoolean, readCount, readHttpStatus, readLabel, readText } from "./values";
import type { Warn } from "./warnings";
import { readWord } from "./words";

export interface ReadContext {
  now: number;
  clock: ZoneClock;
  warn: Warn;
}

/** Reads a value that is not blank as its field's type. Throws a Rejection if it cannot be one. */
export function readField(field: Field, value: unknown, { now, clock, warn }: ReadContext): unknown {
  const { name } = field;
  switch (field.type) {
    case "text":
      // The row's figures are worth keeping without it.
      if (isPersonalField(name) && asId(value) === null) {
        warn(
          `A ${name} was not stored. Send text or a number of up to ${MAX_TEXT_LENGTH} characters that is no credential or word for none.`,
        );
        return null;
      }
      return readText(name === "provider" && typeof value === "string" ? providerName(value) : value, name, warn);
    case "count":
      return readCount(value, name);
    case "milliseconds":
      return readAmount(value, name, MAX_MILLISECONDS);
    case "word":
      return readWord(value, field, warn);
    case "time":
      return readTimestamp(value, name, now, clock);
    case "boolean":
      return readBoolean(value, name);
    case "http_status":
      return readHttpStatus(value, name, warn);
    case "usd":
      // An exported cost_usd may be one that is about to be ignored, so its limit applies once it counts as reported.
      return readAmount(value, name, name === "cost_usd" ? Number.MAX_SAFE_INTEGER : MAX_ROW_COST_USD);
    case "label":
      if (name === "safety") return readSafety(value, warn);
      return readLabel(typeof value === "object" ? errorText(readErrorBody(value, warn)) : String(value), name, warn);
    case "json":
      return readErrorBody(value, warn);
    case "usage":
      return readUsage(value, warn);
    case "billed_items":
      return readBilledItems(value);
    case "headers":
      return readHeaders(value, warn);
    case "metadata":
      return readMetadata(value, warn);
    case "worked_out":
    case "names":
      return null;
  }
}
