import { CLAUDE_CODE, CODEX, GEMINI_CLI } from "./coding-agents";
import { FILE, HTTP, LITELLM, NODE, OPENTELEMETRY, PROXY, PYTHON } from "./services";
import type { Way } from "./way";

/** A choice each, in this order. The first is chosen at the start, and needs nothing installed. */
export const WAYS: [Way, ...Way[]] = [
  HTTP,
  PYTHON,
  NODE,
  PROXY,
  OPENTELEMETRY,
  LITELLM,
  CLAUDE_CODE,
  CODEX,
  GEMINI_CLI,
  FILE,
];
