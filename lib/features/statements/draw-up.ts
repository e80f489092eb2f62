import type { GroupTotals } from "@/lib/query/aggregation";
import { formatValue } from "@/lib/query/format-value";
import { toDecimal } from "./amounts";
import { type Entries, inOrder, oneAfterAnother, type LineFilter } from "./entries";
import { erasedIn, outstanding } from "./outstanding";
import { addMonths, type BillingPeriod, type ClosedPeriod, findClosed } from "./periods";
import { omitsWaived, readTotal, readUsage, usageEntries, type UsageTotal } from "./read-usage";
import type { Ledger } from "./tables/ledger";

/** A statement's figures, before they are summed and put into words. */
export interface StatementFigures {
  entries: Entries;
  adjustments: Entries;
  demo: UsageTotal | null;
  warnings: string[];
}

/** The closed months whose adjustments an open one takes. The running month leaves them to the one before, if that is open. */
function carriedPeriods(closed: ClosedPeriod[], period: BillingPeriod, now: number): ClosedPeriod[] {
  if (period.to > now && !findClosed(closed, addMonths(period.month, -1))) return [];
  return closed.filter(({ month, has_expired, is_settled }) => month < period.month && !has_expired && !is_settled);
}

const readDemo = (ledger: Ledger, period: BillingPeriod, filters: LineFilter): Promise<UsageTotal> =>
  readTotal(ledger.aggregate, period, { ...filters, simulated: true });

async function waivedWarnings(ledger: Ledger, period: BillingPeriod, filters: LineFilter): Promise<string[]> {
  if (!omitsWaived(period)) return [];
  const { nanos } = await readTotal(ledger.aggregate, period, { ...filters, waived: true });
  if (nanos === 0n) return [];
  const amount = formatValue("usd", Number(toDecimal(nanos)));
  return [
    `Release 0.1.0 closed this month without ${amount} of tools’ costs and of calls in an environment named demo. That is billed only if the month is reopened.`,
  ];
}

/** What closing the month now would freeze. */
export async function drawUpOpen(
  ledger: Ledger,
  period: BillingPeriod,
  filters: LineFilter,
  now: number,
): Promise<StatementFigures> {
  const { own, carried } = await ledger.atOneMoment(async ({ aggregate, closed }) => {
    const [own, carried] = [await readUsage(aggregate, period, filters), new Map<string, GroupTotals[]>()];
    for (const earlier of carriedPeriods(closed, period, now))
      carried.set(earlier.month, await readUsage(aggregate, earlier, filters));
    return { own, carried };
  });
  const parts = [await usageEntries(period.month, own)];
  for (const [month, groups] of carried) {
    const billed = inOrder(await ledger.entries({ usageOf: month }, filters));
    parts.push(await outstanding(month, await usageEntries(month, groups), billed, await erasedIn(month, billed)));
  }
  const warnings = ledger.isRepricing ? ["Rows are being repriced, so these amounts may still change."] : [];
  if (ledger.isErasing) warnings.push("A tenant or a user is being erased, so these amounts may still change.");
  const demo = await readDemo(ledger, period, filters);
  return { entries: inOrder(parts), adjustments: [], demo, warnings };
}

/** The frozen lines need no row. Only the adjustments that are not yet billed do. */
export async function drawUpClosed(
  ledger: Ledger,
  period: ClosedPeriod,
  filters: LineFilter,
): Promise<StatementFigures> {
  const entries = inOrder(await ledger.entries({ month: period.month }, filters));
  const billedLater = await ledger.entries({ adjusting: period.month }, filters);
  if (period.has_expired) {
    const warning = "This month’s oldest rows are no longer stored. Its statement stands, and is not adjusted further.";
    return { entries, adjustments: oneAfterAnother(billedLater), demo: null, warnings: [warning] };
  }
  const billed = inOrder([entries, ...billedLater]);
  const erased = await erasedIn(period.month, billed);
  const adjustments = [...billedLater];
  if (!period.is_settled) {
    const usage = await usageEntries(period.month, await readUsage(ledger.aggregate, period, filters));
    adjustments.push(await outstanding(period.month, usage, billed, erased));
  }
  const warnings = ledger.isRepricing ? ["Rows are being repriced, so adjustments may still change."] : [];
  if (erased.size > 0)
    warnings.push(
      "This statement bills a tenant that has since been erased. Its lines stand, and are not adjusted further.",
    );
  warnings.push(...(await waivedWarnings(ledger, period, filters)));
  const demo = await readDemo(ledger, period, filters);
  return { entries, adjustments: inOrder(adjustments), demo, warnings };
}
