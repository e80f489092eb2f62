import { SetupError } from "./setup-error";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
const LOG_FORMATS = ["text", "json"] as const;
const LONGEST_DELAY_SECONDS = 300;

const chosen = <Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined =>
  choices.find((choice) => choice === process.env[name]?.toLowerCase());

export const logLevel = (): (typeof LOG_LEVELS)[number] => chosen("TOKENSCOPE_LOG_LEVEL", LOG_LEVELS) ?? "info";

export const logFormat = (): (typeof LOG_FORMATS)[number] => chosen("TOKENSCOPE_LOG_FORMAT", LOG_FORMATS) ?? "text";

/** How long a server that was asked to stop goes on serving while unready, so that a load balancer can notice. */
export const shutdownDelayMs = (): number => Number(process.env.TOKENSCOPE_SHUTDOWN_DELAY_SECONDS || 0) * 1000;

function refuseUnless(isValid: unknown, name: string, advice: string): void {
  const value = process.env[name];
  if (value && !isValid) throw new SetupError(`${name} is ${JSON.stringify(value)}: use ${advice}.`);
}

export function checkSettings(): void {
  for (const [name, choices] of Object.entries({
    TOKENSCOPE_LOG_LEVEL: LOG_LEVELS,
    TOKENSCOPE_LOG_FORMAT: LOG_FORMATS,
  })) {
    refuseUnless(chosen(name, choices), name, `one of ${choices.join(", ")}`);
  }
  const backlog = process.env.TOKENSCOPE_CLICKHOUSE_BACKLOG ?? "";
  refuseUnless(/^[1-9]\d{0,14}$/.test(backlog), "TOKENSCOPE_CLICKHOUSE_BACKLOG", "a number of rows, such as 2000000");
  const seconds = shutdownDelayMs() / 1000;
  const advice = `a number from 0 to ${LONGEST_DELAY_SECONDS}`;
  refuseUnless(seconds >= 0 && seconds <= LONGEST_DELAY_SECONDS, "TOKENSCOPE_SHUTDOWN_DELAY_SECONDS", advice);
}
