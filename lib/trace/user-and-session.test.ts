import { expect, test } from "vitest";
import { createNormaliser } from "./normalise";
import { STATED_IDS } from "./testing/stated-ids";

const stored = (sent, defaults = {}) =>
  createNormaliser({ now: Date.now(), keepErrorBodies: true, defaults }).normalise({ id: "a", model: "m", ...sent })
    .row;

test("a row has the user and the session that its metadata names, and keeps its metadata", () => {
  for (const { sent, ids } of STATED_IDS) expect(stored(sent)).toMatchObject({ ...sent, ...ids });
});

test.each([
  [{ user_id: "field", metadata: { user_id: "metadata" } }, { user_id: "default" }, "field"],
  [{ "metadata.userId": "metadata" }, { user_id: "default", "metadata.user_id": "default" }, "metadata"],
  [{}, { "metadata.user_id": "default" }, "default"],
  [{ "User ID": 7 }, {}, "7"],
  [{ endUserId: "alias" }, {}, "alias"],
  [{ user: "What do I owe?", email: "ana@example.com" }, {}, null],
  [{ metadata: { user_id: "sk-0123456789abcdef" } }, {}, null],
  [{ user_id: "sk-0123456789abcdef" }, {}, null],
  [{ user_id: "None", metadata: { user: "metadata" } }, {}, "metadata"],
  [{ userId: { $oid: "5f1" }, conversation_id: "s".repeat(257) }, {}, null],
])("%j with the defaults %j has the user %s", (sent, defaults, user) => {
  expect(stored(sent, defaults).user_id).toBe(user);
});
