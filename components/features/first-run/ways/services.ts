import { exported, lines, quoted, shellWord, type Way, withServer } from "./way";

const members = (group: object): string =>
  Object.entries(group)
    .map(([name, value]) => `${quoted(name)}: ${JSON.stringify(value)}`)
    .join(", ");

const READ_TO_THE_END = "Read the stream to its end, since the counts come last.";

export const HTTP: Way = {
  label: "Plain HTTP",
  summary: "From any language, post one row for each attempt. This line is also the quickest test.",
  manual: "http.md",
  hasService: true,
  pastes({ origin, key, service, exampleId }) {
    const row = [
      { id: exampleId, service, environment: "test" },
      { provider: "openai", model: "gpt-4o-mini", tenant: "example", prompt_version: "v1" },
      { input_tokens: 1800, cached_input_tokens: 1024, output_tokens: 220 },
      { ttft_ms: 420, duration_ms: 3100 },
    ];
    const code = lines(
      `curl ${shellWord(`${origin}/api/v1/traces`)} \\`,
      key && `  -H ${shellWord(`Authorization: Bearer ${key}`)} \\`,
      `  -H 'Content-Type: application/json' \\`,
      `  -d ${shellWord(`{\n${row.map((group) => `    ${members(group)}`).join(",\n")}\n  }`)}`,
    );
    return [{ title: "In a terminal. The call is made up, and is stored like any other.", code }];
  },
  fixes: {
    tenant: { text: "Add the customer or team to the row:", code: `"tenant": "acme"` },
    usage: {
      text: "Pass on the provider’s usage object unchanged:",
      code: `"usage": {"input_tokens": 1800, "output_tokens": 220}`,
    },
  },
};

export const PYTHON: Way = {
  label: "Python",
  summary: "One line records openai, anthropic, google-genai, boto3 and what is built on them.",
  manual: "python.md",
  hasService: true,
  pastes: (target) => [
    {
      title: "Install it from your clone of Tokenscope. It is not on PyPI.",
      code: "pip install path/to/tokenscope/sdk/python",
    },
    {
      title: "Where your service starts",
      code: lines("import tokenscope", "", `tokenscope.instrument(service=${quoted(target.service)})`),
    },
    { title: "Run it, and make a model call", code: withServer(target, "python app.py") },
  ],
  fixes: {
    tenant: { text: "Make the call inside a context:", code: `with tokenscope.context(tenant="acme"):` },
    usage: {
      text: `${READ_TO_THE_END} Some hosts must be asked for them:`,
      code: `stream_options={"include_usage": True}`,
    },
  },
};

export const NODE: Way = {
  label: "Node",
  summary: "The SDK wraps the fetch of OpenAI’s, Anthropic’s, Google’s or the Vercel AI SDK’s client.",
  manual: "node.md",
  hasService: true,
  pastes: (target) => [
    {
      title: "Install it from your clone of Tokenscope. It is not on npm.",
      code: lines("npm pack path/to/tokenscope/sdk", "npm install ./tokenscope-sdk-*.tgz"),
    },
    {
      title: "In app.mjs, or wherever you make the client",
      code: lines(
        `import { createTracer } from "@tokenscope/sdk";`,
        `import OpenAI from "openai";`,
        ``,
        `const tracer = createTracer({ defaults: { service: ${quoted(target.service)} } });`,
        `const openai = new OpenAI({ fetch: tracer.fetch });`,
        ``,
        `await tracer.withContext({ tenant: "acme", prompt_version: "v1" }, () =>`,
        `  openai.responses.create({ model: "gpt-4o-mini", input: "Hello" }),`,
        `);`,
      ),
    },
    { title: "Run it", code: withServer(target, "node app.mjs") },
  ],
  fixes: {
    tenant: { text: "Make the call inside a context:", code: `tracer.withContext({ tenant: "acme" }, () => …)` },
    usage: {
      text: `${READ_TO_THE_END} Some hosts must be asked for them:`,
      code: "stream_options: { include_usage: true }",
    },
  },
};

export const PROXY: Way = {
  label: "The proxy",
  summary: "For a service that you cannot change: only its base URL does. Its provider’s key is never stored.",
  manual: "proxy.md",
  hasService: true,
  pastes: (target) => [
    {
      title: "In your clone of Tokenscope, start the proxy",
      code: withServer(target, `npm start -- proxy --port 4100 --set ${shellWord(`service=${target.service}`)}`),
    },
    {
      title: "Point your service at it, and make a model call",
      code: exported({
        OPENAI_BASE_URL: "http://127.0.0.1:4100/openai/v1",
        ANTHROPIC_BASE_URL: "http://127.0.0.1:4100/anthropic",
      }),
    },
  ],
  fixes: {
    tenant: { text: "Send this header with the call. The provider never sees it:", code: "x-tokenscope-tenant: acme" },
    usage: {
      text: `${READ_TO_THE_END} Some hosts must be asked for them:`,
      code: `"stream_options": {"include_usage": true}`,
    },
  },
};

export const OPENTELEMETRY: Way = {
  label: "OpenTelemetry",
  summary: "For a service whose model calls are already traced. It takes OTLP over HTTP, and no gRPC.",
  manual: "opentelemetry.md",
  hasService: true,
  pastes: ({ origin, key, service }) => [
    {
      title: "In your service’s environment. Then make a model call.",
      code: exported({
        OTEL_SERVICE_NAME: service,
        OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/protobuf",
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${origin}/otlp/v1/traces`,
        OTEL_EXPORTER_OTLP_TRACES_HEADERS: key && `Authorization=Bearer%20${key}`,
      }),
    },
  ],
  fixes: {
    tenant: {
      text: "Label the call’s span, or one above it:",
      code: `span.set_attribute("tokenscope.tenant", "acme")`,
    },
    usage: {
      text: "Ask the provider for a stream’s usage, or set these on the span:",
      code: "gen_ai.usage.input_tokens, gen_ai.usage.output_tokens",
    },
  },
};

export const LITELLM: Way = {
  label: "LiteLLM",
  summary: "A LiteLLM proxy reports every call that passes through it, in batches a few seconds apart.",
  manual: "litellm.md",
  hasService: true,
  pastes: ({ origin, key, service }) => [
    {
      title: "In LiteLLM’s config.yaml. Then restart it, and make a model call.",
      code: lines(
        `litellm_settings:`,
        `  callbacks: ["tokenscope"]`,
        ``,
        `callback_settings:`,
        `  tokenscope:`,
        `    callback_type: generic_api`,
        `    endpoint: ${origin}/api/v1/litellm?${new URLSearchParams({ service })}`,
        `    headers:`,
        `      Content-Type: application/json`,
        key && `      Authorization: Bearer ${key}`,
      ),
    },
  ],
  fixes: {
    tenant: {
      text: "Put the caller’s LiteLLM key in a team, or add this to the request:",
      code: `"metadata": {"tenant": "acme"}`,
    },
    usage: { text: "Ask for a stream’s usage in the request:", code: `"stream_options": {"include_usage": true}` },
  },
};

export const FILE: Way = {
  label: "A file of history",
  summary: "Past calls, as CSV, JSON or another program’s export. Known formats need no mapping.",
  manual: "files.md",
  takesFile: true,
  pastes: (target) => [
    {
      title: "From a terminal, in your clone of Tokenscope",
      code: withServer(target, "npm start -- import path/to/calls.csv"),
    },
  ],
  fixes: {
    tenant: { text: "Import it again with a tenant for its rows:", code: "--replace --set tenant=acme" },
    usage: {
      text: "Import it again, naming the columns that hold the counts:",
      code: "--replace --map In:input_tokens --map Out:output_tokens",
    },
  },
};
