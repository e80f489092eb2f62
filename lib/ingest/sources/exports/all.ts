import { bedrock } from "./bedrock";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import type { SourceFormat } from "./format";
import { helicone } from "./helicone";
import { langfuse, langfuseTraces } from "./langfuse";
import { litellm } from "./litellm";
import { openRouter } from "./openrouter";
import { TOTALS_FORMATS } from "./totals";

/** The first that recognises a record is taken. */
export const SOURCE_FORMATS: SourceFormat[] = [
  claudeCode,
  codex,
  bedrock,
  langfuse,
  litellm,
  openRouter,
  helicone,
  langfuseTraces,
  ...TOTALS_FORMATS,
];
