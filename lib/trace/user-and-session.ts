// How a row's user and session follow from its metadata. The migration that added the two fields does the same to the rows
// that it found, and ClickHouse to those that it had, so a row gives the same figures whenever it was sent.
import type { Dimension } from "./dimensions";
import { MASK, maskSecrets } from "./mask";
import type { TraceRow } from "./row";
import { isLongerThan, MAX_TEXT_LENGTH } from "./text";
import { isBlank } from "./values";

export const PERSONAL_FIELDS = ["user_id", "session_id"] as const;
export type PersonalField = (typeof PERSONAL_FIELDS)[number];

export const isPersonalField = (name: string): name is PersonalField => PERSONAL_FIELDS.includes(name as PersonalField);

/** The keys of metadata that hold each. The first that has an id is read. */
// prettier-ignore
export const ID_KEYS: Record<PersonalField, readonly string[]> = {
  user_id: [
    "user_id", "userId", "userID", "UserId", "user.id", "enduser.id", "end_user_id", "endUserId", "end_user", "endUser", "user",
  ],
  session_id: [
    "session_id", "sessionId", "sessionID", "SessionId", "session.id", "conversation_id", "conversationId",
    "gen_ai.conversation.id", "thread_id", "threadId", "session",
  ],
};

/** Wherever a row, a filter or a group can name a user. */
export const USER_DIMENSIONS: Dimension[] = ["user_id", ...ID_KEYS.user_id.map((key) => `metadata.${key}` as const)];

/** As ids, these would make one user of all who have none. */
export const NOT_IDS: readonly string[] = ["true", "false", "null", "None", "undefined"];

/** The id that a value is, if it can be one. Credentials cannot: masked, they are all alike. */
export function asId(value: unknown): string | null {
  if (isBlank(value) || (typeof value !== "string" && !Number.isFinite(value))) return null;
  const text = String(value);
  const isUsable = !isLongerThan(text, MAX_TEXT_LENGTH) && !NOT_IDS.includes(text) && !maskSecrets(text).includes(MASK);
  return isUsable ? text : null;
}

/** An email address, a name or a sentence. Sources do not take one from a place of which they keep nothing else. */
export const isMoreThanId = (id: string): boolean => /\s|@.+\./.test(id);

export function idIn(metadata: Record<string, unknown> | null | undefined, field: PersonalField): string | null {
  if (!metadata) return null;
  for (const key of ID_KEYS[field]) {
    const id = asId(metadata[key]);
    if (id !== null) return id;
  }
  return null;
}

/** Gives a row that lacks a user or a session those of its metadata. */
export function fillFromMetadata(row: Partial<Pick<TraceRow, PersonalField | "metadata">>): void {
  row.user_id ??= idIn(row.metadata, "user_id");
  row.session_id ??= idIn(row.metadata, "session_id");
}
