import { bedrock } from "./bedrock";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import type { CallFormat, SourceFormat } from "./format";
import { helicone } from "./helicone";
import { langfuse, langfuseTraces } from "./langfuse";
import { litellm } from "./litellm";
import { openRouter } from "./openrouter";
import { TOTALS_FORMATS } from "./totals";

/** Each of their lines shows whose it is, and people join them into one stream. */
export const SESSION_LOGS: CallFormat[] = [claudeCode, codex];

/** The first that recognises a record is taken. */
export const SOURCE_FORMATS: SourceFormat[] = [
  ...SESSION_LOGS,
  bedrock,
  langfuse,
  litellm,
  openRouter,
  helicone,
  langfuseTraces,
  ...TOTALS_FORMATS,
];
