import { SNAPSHOT_SOURCE } from "../snapshots";
import { ID_KEYS, NOT_IDS, type PersonalField } from "../user-and-session";

interface Stated {
  sent: object;
  ids: Record<PersonalField, string | null>;
}

const stating = (metadata: object | null, user_id: string | null, session_id: string | null = null): Stated => ({
  sent: { metadata },
  ids: { user_id, session_id },
});

/** Each key, with every key of a lower rank beside it. */
const fromRank = (keys: readonly string[], rank: number): object =>
  Object.fromEntries(keys.slice(rank).map((key) => [key, `by ${key}`]));

/** Rows as they are stored, and the user and the session that ingest and each store's upgrade must find in them. */
export const STATED_IDS: Stated[] = [
  ...ID_KEYS.user_id.map((key, rank) => stating(fromRank(ID_KEYS.user_id, rank), `by ${key}`)),
  ...ID_KEYS.session_id.map((key, rank) => stating(fromRank(ID_KEYS.session_id, rank), null, `by ${key}`)),
  ...[...NOT_IDS, true, "[masked]", "é".repeat(257)].map((value) => stating({ user_id: value, user: "next" }, "next")),
  stating({ user_id: 42, session_id: 1.5 }, "42", "1.5"),
  stating({ user_id: "😀".repeat(256), session_id: `it's "\\` }, "😀".repeat(256), `it's "\\`),
  stating({ email: "ana@example.com", "user.email": "ana@example.com", plan: "pro" }, null),
  stating(null, null),
  {
    sent: { metadata: { source: SNAPSHOT_SOURCE }, trace_id: "s", session_id: "s" },
    ids: { user_id: null, session_id: "s" },
  },
];
