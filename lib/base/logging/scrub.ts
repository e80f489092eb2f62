import { unescape } from "node:querystring";

const HIDDEN = "[hidden]";
const LONGEST_TEXT = 4000;
const DEEPEST = 5;
/** A shorter value would be found inside ordinary words. */
const SHORTEST_SECRET = 6;

const SECRET_FIELD = /authorization|cookie|password|secret|(token|key)$|^(body|rows?|headers|metadata)$/i;
const SECRET_VARIABLE = /^(TOKENSCOPE_.*(KEY|SECRET|PASSWORD|TOKEN)|PGPASSWORD)$/;
const ADDRESS = /\b(?!file:)[a-z][a-z+]{1,15}:\/\/[^\s"<>`]+/gi;
const SECRET_AFTER =
  /(\b(?:Bearer|Basic) +|[?&#][\w-]{1,40}=|\b(?:password|token|secret)=|\b(?:tsk_|whsec_|sk-))[^\s&"]+/gi;
const COOKIE_HEADER = /(\bcookie: *).+/gi;
const QUOTED_NAME = /\b(relation|table|column|constraint|index|database|file|user) "([\w./-]{1,80})"/g;

function configuredSecrets(): string[] {
  const { DATABASE_URL = "", TOKENSCOPE_CLICKHOUSE_URL = "" } = process.env;
  const values = Object.entries(process.env).map(([name, value]) => (SECRET_VARIABLE.test(name) && value) || "");
  const passwords = [DATABASE_URL, TOKENSCOPE_CLICKHOUSE_URL].map((url) =>
    URL.canParse(url) ? new URL(url).password : "",
  );
  return [...values, ...passwords, ...passwords.map((password) => unescape(password))].filter(
    (value) => value.length >= SHORTEST_SECRET,
  );
}

/** A webhook's secret is its path, so an address keeps only its host. */
function hostOf(address: string): string {
  if (!URL.canParse(address)) return HIDDEN;
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

function scrubText(text: string): string {
  return configuredSecrets()
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    .slice(0, LONGEST_TEXT)
    .replace(ADDRESS, hostOf)
    .replace(SECRET_AFTER, `$1${HIDDEN}`)
    .replace(COOKIE_HEADER, `$1${HIDDEN}`);
}

/** Postgres and the JSON parser quote the value that they failed on, and Prisma prints a call's arguments above the cause. */
function messageOf({ name, message }: Error): string {
  const unquoted = message.replace(QUOTED_NAME, "$1 $2").replace(/".*"/s, HIDDEN).trim();
  return scrubText(name.startsWith("Prisma") ? unquoted.slice(unquoted.lastIndexOf("\n") + 1) : unquoted);
}

/** Only these parts of an error are kept: the others hold parameters, rows, requests and connection settings. */
function describeError(error: Error & { code?: unknown; digest?: unknown }, depth: number): object {
  const { name, message, code, digest, cause, stack = "" } = error;
  const frames = stack.replace(message, "").match(/^ +at .*/gm);
  return {
    type: name,
    message: messageOf(error),
    code: scrub(code, depth + 1),
    digest: scrub(digest, depth + 1),
    stack: frames ? scrubText(frames.join("\n")) : undefined,
    cause: cause instanceof Error ? scrub(cause, depth + 1) : undefined,
  };
}

/** A copy of a value that is safe to log. */
export function scrub(value: unknown, depth: number = 0): unknown {
  if (typeof value === "string" || value instanceof URL) return scrubText(String(value));
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (depth > DEEPEST || ArrayBuffer.isView(value)) return HIDDEN;
  if (value instanceof Error) return describeError(value, depth);
  if (Array.isArray(value)) return value.map((item) => scrub(item, depth + 1));
  const isSecret = (name: string, field: unknown): boolean => SECRET_FIELD.test(name) && typeof field !== "number";
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, isSecret(name, field) ? HIDDEN : scrub(field, depth + 1)]),
  );
}
