import { isAppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";

/** An outage is worded for a sender, who is not told what lies behind it. */
export function causeOf(error: unknown): string {
  if (isAppError(error) && error.code === "clickhouse_unavailable" && error.cause instanceof Error) {
    const { message, code } = error.cause as NodeJS.ErrnoException;
    return `ClickHouse: ${message.trim() || code}`;
  }
  return (error as Error).message ?? String(error);
}

/** Turns a refusal by the database, or a lost connection, into a sentence. */
export const failure =
  (sentence: (cause: string) => string) =>
  (error: unknown): never => {
    throw error instanceof SetupError ? error : new SetupError(sentence(causeOf(error)));
  };
