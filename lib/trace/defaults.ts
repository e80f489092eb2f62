import { AppError } from "@/lib/base/errors";
import { isDimension } from "./dimensions";
import type { RowDraft } from "./draft";
import { type ReadContext, readField } from "./field-reader";
import { type FieldTarget, knownTarget } from "./key-resolver";
import { readMetadata } from "./metadata";
import { slotsOf } from "./read-draft";
import { Rejection } from "./rejection";
import { quote } from "./text";
import { fillFromMetadata } from "./user-and-session";
import { isBlank, setOwn } from "./values";

const invalid = (message: string): AppError => new AppError(400, "invalid_parameter", `Query parameter ${message}`);

/** Checks a request's default dimensions once, and returns the step that fills a row's gaps with them. */
export function createDefaults(sent: Partial<Record<string, string>>, context: ReadContext): (draft: RowDraft) => void {
  const fields: Array<{ target: FieldTarget; value: unknown }> = [];
  let metadata: Record<string, unknown> | undefined;

  for (const [name, text] of Object.entries(sent)) {
    const target = isDimension(name) ? knownTarget(name) : null;
    if (!target || target.to === "nowhere")
      throw invalid(`${quote(name)} is not a dimension, such as tenant or model.`);
    if (isBlank(text)) continue;
    try {
      if (target.to === "metadata") setOwn((metadata ??= {}), target.key, text);
      else fields.push({ target, value: readField(target.field, text, context) });
    } catch (error) {
      throw error instanceof Rejection ? invalid(error.message) : error;
    }
  }

  return (draft) => {
    for (const { target, value } of fields) slotsOf(draft, target)[target.field.name] ??= value;
    if (!metadata) return;
    draft.row.metadata = readMetadata(metadata, context.warn, draft.row.metadata);
    fillFromMetadata(draft.row);
  };
}
