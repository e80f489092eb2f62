import { exported, lines, quoted, type Way } from "./way";

const FIXES: Way["fixes"] = {
  tenant: {
    text: "Name the team before you start the agent:",
    code: "export OTEL_RESOURCE_ATTRIBUTES=tokenscope.tenant=platform",
  },
  usage: { text: "Update the agent. If it calls through a gateway, have that pass on the provider’s usage." },
};

export const CLAUDE_CODE: Way = {
  label: "Claude Code",
  summary: "Cost by person, team and session, from its own telemetry. No prompt or code is stored.",
  manual: "coding-agents.md",
  pastes: ({ origin, key }) => [
    {
      title: "In your shell. Then start claude, and ask it something.",
      code: exported({
        CLAUDE_CODE_ENABLE_TELEMETRY: "1",
        OTEL_LOGS_EXPORTER: "otlp",
        OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
        OTEL_EXPORTER_OTLP_ENDPOINT: `${origin}/otlp`,
        OTEL_EXPORTER_OTLP_HEADERS: key && `Authorization=Bearer ${key}`,
      }),
    },
  ],
  fixes: FIXES,
};

export const CODEX: Way = {
  label: "Codex",
  summary: CLAUDE_CODE.summary,
  manual: "coding-agents.md",
  pastes: ({ origin, key }) => [
    {
      title: "In ~/.codex/config.toml. Then start codex, and ask it something.",
      code: lines(
        `[otel.exporter.otlp-http]`,
        `endpoint = ${quoted(`${origin}/otlp/v1/logs`)}`,
        `protocol = "binary"`,
        key && `headers = { Authorization = ${quoted(`Bearer ${key}`)} }`,
      ),
    },
  ],
  fixes: {
    ...FIXES,
    tenant: { text: "Name the team at the end of the endpoint:", code: "/otlp/v1/logs?tenant=platform" },
  },
};

export const GEMINI_CLI: Way = {
  label: "Gemini CLI",
  summary: CLAUDE_CODE.summary,
  manual: "coding-agents.md",
  pastes: ({ origin, key }) => [
    {
      title: "In your shell. Then start gemini, and ask it something.",
      code: exported({
        GEMINI_TELEMETRY_ENABLED: "true",
        GEMINI_TELEMETRY_LOG_PROMPTS: "false",
        GEMINI_TELEMETRY_OTLP_PROTOCOL: "http",
        GEMINI_TELEMETRY_OTLP_ENDPOINT: `${origin}/otlp`,
        OTEL_EXPORTER_OTLP_HEADERS: key && `Authorization=Bearer ${key}`,
      }),
    },
  ],
  fixes: FIXES,
};
