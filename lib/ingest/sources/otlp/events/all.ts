import type { Agent } from "./agent";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { geminiCli } from "./gemini-cli";

export const AGENTS: readonly Agent[] = [claudeCode, codex, geminiCli];
