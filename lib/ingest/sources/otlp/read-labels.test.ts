import { expect, test } from "vitest";
import { readLabels } from "./read-labels";

const read = (attributes) => readLabels(new Map(Object.entries(attributes)));

// prettier-ignore
test.each([
  ["user.id", "user_id", "user_id"],
  ["enduser.id", "user_id", "user_id"],
  ["llm.user", "user_id", "user_id"],
  ["gen_ai.request.user", "user_id", "user_id"],
  ["metadata.user_api_key_end_user_id", "user_id", "user_id"],
  ["ai.telemetry.metadata.userId", "user_id", "userId"],
  ["traceloop.association.properties.user_id", "user_id", "user_id"],
  ["tokenscope.metadata.user_id", "user_id", "user_id"],
  ["session.id", "session_id", "session_id"],
  ["gen_ai.conversation.id", "session_id", "conversation_id"],
  ["gcp.vertex.agent.session_id", "session_id", "session_id"],
  ["spring.ai.chat.client.conversation.id", "session_id", "conversation_id"],
  ["ai.telemetry.metadata.sessionId", "session_id", "sessionId"],
  ["traceloop.association.properties.thread_id", "session_id", "thread_id"],
])("%s gives the %s, and is kept as metadata.%s", (name, field, key) => {
  const id = "ana@example.com";
  expect(read({ [name]: id })).toEqual({ fields: { [field]: id }, metadata: { [key]: id }, warnings: [] });
});

test.each([
  ["langfuse.user.id", "user_id"],
  ["gen_ai.user", "user_id"],
  ["enduser.pseudo.id", "user_id"],
  ["langsmith.metadata.user_id", "user_id"],
  ["mastra.metadata.resourceId", "user_id"],
  ["ai.settings.context.userId", "user_id"],
  ["langfuse.session.id", "session_id"],
  ["langfuse.trace.metadata.sessionId", "session_id"],
  ["langsmith.metadata.thread_id", "session_id"],
  ["mastra.metadata.threadId", "session_id"],
  ["conversation.id", "session_id"],
])("%s gives the %s, unless it is an email address", (name, field) => {
  expect(read({ [name]: "u-1" })).toEqual({ fields: { [field]: "u-1" }, warnings: [] });
  expect(read({ [name]: "ana@example.com" })).toEqual({
    fields: {},
    warnings: [expect.stringContaining(`set tokenscope.${field}`)],
  });
});

test("the span's own field comes first, and a session before a conversation", () => {
  const { fields } = read({
    "tokenscope.user_id": "a",
    "user.id": "b",
    "gen_ai.conversation.id": "c",
    "session.id": "d",
  });
  expect(fields).toEqual({ user_id: "a", session_id: "d" });
});

test.each([
  { "user.email": "ana@example.com", "langsmith.trace.session_id": "project" },
  { "user.id": "u".repeat(257), "session.id": "sk-0123456789abcdef" },
  { "langfuse.user.id": ["a"], "llm.user": "None" },
])("what is no id fills neither, and so costs no span: %#", (attributes) => {
  expect(read(attributes).fields).toEqual({});
});
