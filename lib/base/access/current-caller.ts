import { AsyncLocalStorage } from "node:async_hooks";
import { processWide } from "../process-wide";
import type { Caller } from "./caller";

const storage = processWide("caller", () => new AsyncLocalStorage<Caller | null>());

export const actingAs = <Result>(caller: Caller | null, work: () => Result): Result => storage.run(caller, work);

/** Whose request this is, for the audit log and arrivals: all else is handed its caller. Null in a job, and on an open route. */
export const currentCaller = (): Caller | null => storage.getStore() ?? null;
