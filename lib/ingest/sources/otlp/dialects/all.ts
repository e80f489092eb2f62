import type { Dialect } from "../dialect";
import { claudeCode } from "./claude-code";
import { genAi } from "./gen-ai";
import { genkit } from "./genkit";
import { googleAdk } from "./google-adk";
import { langfuse } from "./langfuse";
import { langSmith } from "./langsmith";
import { liteLlm } from "./litellm";
import { liveKit } from "./livekit";
import { logfire } from "./logfire";
import { mastra } from "./mastra";
import { microsoft } from "./microsoft";
import { openInference } from "./openinference";
import { openLit } from "./openlit";
import { openLlmetry } from "./openllmetry";
import { pipecat } from "./pipecat";
import { pydanticAi } from "./pydantic-ai";
import { springAi } from "./spring-ai";
import { strands } from "./strands";
import { vercel } from "./vercel";
import { vllm } from "./vllm";

/** In order of precedence. The conventions come after the libraries that bend them, and before those that add to them. */
// prettier-ignore
export const DIALECTS: readonly Dialect[] = [
  logfire, vercel, liteLlm, vllm, claudeCode, googleAdk, strands, pipecat, springAi, genkit, openInference, langSmith,
  genAi,
  openLlmetry, openLit, langfuse, liveKit, mastra, microsoft, pydanticAi,
];
