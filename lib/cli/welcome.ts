import { randomUUID } from "node:crypto";
import type { Home } from "@/lib/rows/home";
import { localUrl } from "./address";
import type { Settings } from "./settings";

const EXAMPLE_ROW = {
  tenant: "acme",
  provider: "openai",
  model: "gpt-4o-mini",
  prompt_version: "v1",
  input_tokens: 1200,
  output_tokens: 180,
  ttft_ms: 320,
  duration_ms: 2400,
};

function describeAccess({ allowsLocalMode, apiKey }: Settings, setupToken: string | null): string {
  if (setupToken === null) return `sign in with your account${apiKey ? ", or the key in TOKENSCOPE_API_KEY" : ""}`;
  if (allowsLocalMode) return "this machine only, without signing in";
  const setUp = `make the first account there, with the setup token ${setupToken}`;
  return apiKey ? `sign in with the key in TOKENSCOPE_API_KEY,\n          or ${setUp}` : setUp;
}

function curlLine(settings: Settings, needsKey: boolean): string {
  // The variable's name, so that the key stays out of logs.
  const authorization = needsKey ? ` -H "Authorization: Bearer $TOKENSCOPE_API_KEY"` : "";
  const target = `'${localUrl(settings)}/api/v1/traces'`;
  const row = JSON.stringify({ id: `req-${randomUUID().slice(0, 8)}`, ...EXAMPLE_ROW });
  return `curl ${target}${authorization} -H 'Content-Type: application/json' -d '${row}'`;
}

const ROWS: Record<Home, string> = {
  clickhouse: "the ClickHouse in TOKENSCOPE_CLICKHOUSE_URL",
  postgres: "in Postgres, though ClickHouse is set: to use it, run tokenscope move --to clickhouse",
};

/** `setupToken` is null once an account has been made, and `home` unless ClickHouse is set. */
export function welcome(settings: Settings, setupToken: string | null, home: Home | null): string {
  const needsKey = !settings.allowsLocalMode || setupToken === null;
  const keyHint =
    needsKey && !settings.apiKey ? ", with a key from Settings > Keys in your shell's TOKENSCOPE_API_KEY" : "";
  return `
Tokenscope is running at ${settings.publicUrl ?? localUrl(settings)}

  Data    ${settings.databaseUrl ? "the Postgres server in DATABASE_URL" : settings.dataDir}${home ? `\n  Rows    ${ROWS[home]}` : ""}
  Access  ${describeAccess(settings, setupToken)}

Send a first trace${keyHint}:

  ${curlLine(settings, needsKey)}
`;
}
