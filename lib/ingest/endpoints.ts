import { z } from "zod";
import { endpoint, type Incoming, Reply } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { timezoneSchema } from "@/lib/query/query-schema";
import { COLUMN_DIMENSIONS } from "@/lib/trace/dimensions";
import { sentRowSchema } from "@/lib/trace/row-schemas";
import { notingRefusal } from "./health/note-problems";
import { ingestBody, MAX_BODY_BYTES } from "./ingest-body";
import { ingestLitellm, LITELLM_SERVICE, MAX_LITELLM_BYTES } from "./ingest-litellm";
import { ingestLogs } from "./ingest-logs";
import { ingestSpans } from "./ingest-spans";
import { ingestReplySchema } from "./reply-schema";
import { bodyParamsSchema } from "./sources/file-options";
import {
  type Encoding,
  encodingOf,
  type ExportResult,
  JSON_ENCODING,
  type RejectedKey,
} from "./sources/otlp/encodings";

const INVALID_ARGUMENT = 3;
/** google.rpc.Code by HTTP status. */
const RPC_CODES: Record<number, number> = {
  401: 16,
  403: 7,
  404: 5,
  405: 12,
  408: 4,
  413: 8,
  429: 8,
  500: 13,
  503: 14,
};

const defaultsSchema = z.object(
  Object.fromEntries(
    COLUMN_DIMENSIONS.map((name) => [name, z.string().optional().describe("For rows that have none.")]),
  ),
);
const timezone = timezoneSchema.optional().describe("The zone of timestamps that name none.");
const map = z.array(z.string()).optional().describe("YourKey:our_field renames a key.");
const rowsSchema = z.array(sentRowSchema);
const payloadSchema = z.looseObject({}).describe("LiteLLM's StandardLoggingPayload.");

const serviceOf = ({ url }: Incoming): string | null => url.searchParams.get("service") || null;

export const postTraces = endpoint({
  route: "POST /api/v1/traces",
  access: "ingest",
  summary: "Store trace rows. If all are rejected, the same reply has status 422.",
  params: defaultsSchema.extend({ map, timezone, ...bodyParamsSchema.shape }),
  accepts: {
    "application/json": z.union([sentRowSchema, rowsSchema, z.object({ traces: rowsSchema })]),
    "application/x-ndjson": z.string(),
    "text/csv": z.string(),
  },
  reply: ingestReplySchema,
  async handle({ request }) {
    const reply = await notingRefusal(null, serviceOf(request), () =>
      request.withBody(MAX_BODY_BYTES, (body) => ingestBody(body, request.url.searchParams)),
    );
    const isAllRejected = reply.accepted + reply.duplicates === 0 && reply.rejected.length > 0;
    return new Reply(reply, { status: isAllRejected ? 422 : 200 });
  },
});

export const postLitellm = endpoint({
  route: "POST /api/v1/litellm",
  access: "ingest",
  summary: "Store the calls of LiteLLM's generic HTTP callback. If all are rejected, the same reply has status 422.",
  params: defaultsSchema.extend({
    service: z.string().optional().describe("For calls that name none. Default litellm."),
    timezone,
  }),
  accepts: { "application/json": z.union([payloadSchema, z.array(payloadSchema)]), "application/x-ndjson": z.string() },
  reply: ingestReplySchema,
  async handle({ request }) {
    const reply = await notingRefusal("litellm", serviceOf(request) ?? LITELLM_SERVICE, () =>
      request.withBody(MAX_LITELLM_BYTES, (body) => ingestLitellm(body, request.url.searchParams)),
    );
    return new Reply(reply, { status: reply.accepted + reply.duplicates > 0 ? 200 : 422 });
  },
});

function otlpResponse({ contentType }: Encoding, body: Uint8Array | string, status: number): Response {
  const headers = { "content-type": contentType };
  return new Response(typeof body === "string" ? body : new Uint8Array(body), { status, headers });
}

type TakeExport = (body: Buffer, encoding: Encoding) => Promise<ExportResult>;

function answerExport(request: Incoming, key: RejectedKey, take: TakeExport): Promise<Response> {
  return notingRefusal("otlp", serviceOf(request), async () => {
    const encoding = encodingOf(request.headers.get("content-type"));
    if (!encoding) {
      const message = "This Content-Type is not OTLP/HTTP. Send application/x-protobuf or application/json.";
      throw new AppError(415, "unsupported_type", message);
    }
    const result = await request.withBody(MAX_BODY_BYTES, (body) => take(body, encoding));
    return otlpResponse(encoding, encoding.encodeResult(result, key), 200);
  });
}

function answerWithStatus({ status, message }: AppError, { headers }: Pick<Incoming, "headers">): Response {
  const encoding = encodingOf(headers.get("content-type")) ?? JSON_ENCODING;
  return otlpResponse(encoding, encoding.encodeStatus(RPC_CODES[status] ?? INVALID_ARGUMENT, message), status);
}

const exportSchemas = (message: string, key: string): Record<string, z.ZodType> => ({
  "application/x-protobuf": z.file().describe(`An ${message}.`),
  "application/json": z.object({ [key]: z.array(z.looseObject({})) }),
});
const resultSchema = (key: RejectedKey): z.ZodType =>
  z.object({ partialSuccess: z.object({ [key]: z.string(), errorMessage: z.string() }).optional() });

export const postSpans = endpoint({
  route: "POST /otlp/v1/traces",
  access: "ingest",
  summary: "Ingest OpenTelemetry spans. The reply is in the request's encoding, and an error is a google.rpc.Status.",
  params: defaultsSchema,
  accepts: exportSchemas("ExportTraceServiceRequest", "resourceSpans"),
  reply: resultSchema("rejectedSpans"),
  produces: ["application/x-protobuf"],
  handle: ({ request }) =>
    answerExport(request, "rejectedSpans", (body, { decodeSpans }) =>
      ingestSpans(decodeSpans(body), request.url.searchParams),
    ),
  answerError: answerWithStatus,
});

export const postLogs = endpoint({
  route: "POST /otlp/v1/logs",
  access: "ingest",
  summary: "Ingest the events of coding agents and of the GenAI conventions. Replies are as for spans.",
  params: defaultsSchema,
  accepts: exportSchemas("ExportLogsServiceRequest", "resourceLogs"),
  reply: resultSchema("rejectedLogRecords"),
  produces: ["application/x-protobuf"],
  handle: ({ request }) =>
    answerExport(request, "rejectedLogRecords", (body, { decodeLogs }) =>
      ingestLogs(decodeLogs(body), request.url.searchParams),
    ),
  answerError: answerWithStatus,
});

export const postMetrics = endpoint({
  route: "POST /otlp/v1/metrics",
  access: "ingest",
  summary: "Accept OpenTelemetry metrics and store nothing, for senders that have one address for all signals.",
  params: defaultsSchema,
  accepts: exportSchemas("ExportMetricsServiceRequest", "resourceMetrics"),
  reply: resultSchema("rejectedDataPoints"),
  produces: ["application/x-protobuf"],
  // An exporter would log a warning for as long as it runs.
  handle: ({ request }) => answerExport(request, "rejectedDataPoints", async () => ({ rejected: 0, errorMessage: "" })),
  answerError: answerWithStatus,
});
