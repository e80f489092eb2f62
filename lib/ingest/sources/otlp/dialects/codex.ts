import { type Dialect, hasAny } from "../dialect";
import { codex as agent } from "../events/codex";

/** Its spans trace its own workings. Some repeat the counts of a call or a turn, with no person or session: its events count. */
export const codex: Dialect = {
  roleOf: (span) => (agent.sent(span) || hasAny(span, ["codex.usage.total_tokens"]) ? "plain" : undefined),
};
