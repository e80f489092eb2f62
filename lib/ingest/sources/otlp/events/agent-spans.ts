import { AGENT_SPAN } from "@/lib/trace/reports";
import { hasAny } from "../dialect";
import type { Span, SpanFields } from "../span";
import { pick } from "./agent";
import { AGENTS } from "./all";
import { codex } from "./codex";
import { geminiCli } from "./gemini-cli";
import { idAt, mayNamePerson, personOf, teamOf } from "./who";

/** Gives a coding agent's span the person, team and session that its events have, and marks it as one that they repeat. */
export function labelAgentSpan(span: Span, fields: SpanFields): void {
  const agent = hasAny(span, ["codex.usage.total_tokens"])
    ? codex
    : AGENTS.find(({ sent, prefix }) => sent(span) || span.name.startsWith(prefix));
  if (!agent) return;
  const metadata = { ...(fields.metadata as SpanFields | undefined) };
  if (!mayNamePerson(metadata.user_id)) delete metadata.user_id;
  if (fields.kind !== "step") {
    Object.assign(metadata, { source: AGENT_SPAN }, pick(span.attributes, { tool_call_id: "tool_use_id" }));
  }
  fields.metadata = metadata;
  fields.user_id = personOf(span, agent.person) ?? (mayNamePerson(fields.user_id) ? fields.user_id : undefined);
  fields.session_id ??= idAt(span, agent.session);
  fields.tenant ??= teamOf(span);
  // It puts the turn's id there.
  if (agent === geminiCli && fields.prompt_name === span.attributes.get("gen_ai.prompt.name"))
    delete fields.prompt_name;
}
