import { z } from "zod";
import { type Field, type FieldName, FIELDS, type FieldType } from "./fields";
import type { ApiRow } from "./present";
import { MAX_TEXT_LENGTH } from "./text";

const amount = z.number().min(0);
const httpStatus = z.int().min(100).max(599);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const anyObject = z.record(z.string(), z.unknown());

const SHOWN = {
  text: z.string().meta({ maxLength: MAX_TEXT_LENGTH }),
  label: z.string(),
  word: z.string(),
  boolean: z.boolean(),
  time: z.iso.datetime(),
  count: z.int().min(0),
  milliseconds: amount,
  usd: amount,
  http_status: httpStatus,
  // Not z.json(), whose references to itself would point nowhere inside an OpenAPI document.
  json: z.union([...scalar.options, z.array(z.unknown()), anyObject]),
  usage: anyObject,
  billed_items: z.record(z.string(), amount),
  headers: z.record(z.string(), z.string()),
  metadata: z.record(z.string(), scalar),
  worked_out: z.number().meta({ readOnly: true }),
  names: z.array(z.string()).meta({ readOnly: true }),
} satisfies Record<FieldType, z.ZodType>;

const shown = ({ type, values }: Field): z.ZodType => (values ? z.enum(values) : SHOWN[type]);

/** Ingest takes more forms of some fields than it gives back. */
function sent(field: Field): z.ZodType {
  if (field.type === "time") return z.union([z.string(), z.number()]);
  if (field.type === "headers") return z.record(z.string(), z.union([scalar, z.array(z.string())]));
  if (field.name === "status") return z.union([shown(field), httpStatus]);
  if (field.name === "finish_reason" || field.name === "error_type") return z.union([shown(field), z.string()]);
  return shown(field);
}

const shapeOf = (fields: readonly Field[], schemaOf: (field: Field) => z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(fields.map((field) => [field.name, schemaOf(field).describe(field.description)]));

type ShapeOf<Row> = { [Name in keyof Row]-?: z.ZodType<Row[Name], Row[Name]> };

interface SentForms {
  timestamp: string | number;
  received_at: string | number;
  usage: object;
  running_usage: object;
  headers: Record<string, string | number | boolean | string[]>;
  status: ApiRow["status"] | number;
  finish_reason: string;
  error_type: string;
}

/** A row as a sender writes it. */
type SentRow = { [Name in FieldName]?: (Omit<ApiRow, keyof SentForms> & SentForms)[Name] | null };

/** For the OpenAPI document. Ingest reads rows with the normaliser, which is faster and forgives other spellings. */
export const sentRowSchema = z
  .looseObject(shapeOf(FIELDS, (field) => sent(field).nullish()))
  .describe("One attempt at a model call, or a tool or step. Leave out what is unknown.") as z.ZodType<
  SentRow,
  SentRow
>;

export const apiRowSchema = z
  .object(
    shapeOf(
      FIELDS.filter(({ type }) => type !== "usage"),
      (field) => (field.required ? shown(field) : shown(field).nullable()),
    ) as ShapeOf<ApiRow>,
  )
  .describe("A stored row. Null is unknown. Posting it again stores the same row.");
