import type { Unit } from "./metric";

export const UNKNOWN = "–";

type Formatter = (value: number) => string;

const formatter = (options: Intl.NumberFormatOptions): Formatter => new Intl.NumberFormat("en-US", options).format;
const decimals = (digits: number): Formatter =>
  formatter({ minimumFractionDigits: digits, maximumFractionDigits: digits });

const [whole, tenths, hundredths] = [decimals(0), decimals(1), decimals(2)];
const twoDigits = formatter({ maximumSignificantDigits: 2 });
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
const cents = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 3 });
const exact = formatter({ maximumFractionDigits: 3 });
const exactDollars = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 9 });

function amount(value: number): string {
  if (value >= 100_000) return compact(value);
  return value < 100 ? threeDigits(value) : whole(value);
}

function duration(ms: number): string {
  if (ms < 999.5) return `${threeDigits(ms)} ms`;
  if (ms < 9995) return `${hundredths(ms / 1000)} s`;
  if (ms < 120_000) return `${tenths(ms / 1000)} s`;
  return ms < 7_200_000 ? `${tenths(ms / 60_000)} min` : `${tenths(ms / 3_600_000)} h`;
}

/** Only none reads 0%, and only all reads 100%. */
function percentage(ratio: number): string {
  const percent = ratio * 100;
  if (ratio === 0 || ratio === 1) return `${percent}%`;
  if (percent < 0.001) return "<0.001%";
  if (percent < 1) return `${twoDigits(percent)}%`;
  return percent >= 99.95 && percent < 100 ? ">99.9%" : `${tenths(percent)}%`;
}

function dollars(usd: number): string {
  if (usd > 0 && usd < 0.1) return `$${cents(usd)}`;
  if (usd >= 1_000_000) return `$${compact(usd)}`;
  return `$${usd >= 10_000 ? whole(usd) : hundredths(usd)}`;
}

const SHORT: Record<Unit, Formatter> = { count: amount, tokens: amount, ms: duration, ratio: percentage, usd: dollars };

const EXACT: Record<Unit, Formatter> = {
  count: exact,
  tokens: (value) => `${exact(value)} tokens`,
  ms: (value) => `${exact(value)} ms`,
  ratio: (value) => (value < 0.01 || value > 0.999 ? percentage(value) : `${exact(value * 100)}%`),
  usd: (value) => `$${exactDollars(value)}`,
};

const TICK: Record<Unit, Formatter> = {
  count: compact,
  tokens: compact,
  ms: (value) => (value < 1000 ? `${threeDigits(value)} ms` : `${threeDigits(value / 1000)} s`),
  ratio: (value) => `${threeDigits(value * 100)}%`,
  usd: (value) => `$${value < 1000 && !Number.isInteger(value) ? exactDollars(value) : compact(value)}`,
};

function signed(format: Formatter, value: number | null | undefined): string {
  if (value == null || !Number.isFinite(value)) return UNKNOWN;
  return `${value < 0 ? "−" : ""}${format(Math.abs(value))}`;
}

/** A figure at reading precision. Unknown is a dash, and nothing above zero is rounded to it. */
export function formatValue(unit: Unit, value: number | null | undefined): string {
  return signed(SHORT[unit], value);
}

/** A figure with all its digits. */
export function formatExact(unit: Unit, value: number | null | undefined): string {
  return signed(EXACT[unit], value);
}

/** A round figure on an axis. */
export function formatTick(unit: Unit, value: number): string {
  return signed(TICK[unit], value);
}

/** "1 call", "1,204 calls". */
export function formatCount(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Drops the error that scaling leaves in a float, as in 0.07 × 100. */
export const withoutNoise = (value: number): number => Number(value.toPrecision(15));
