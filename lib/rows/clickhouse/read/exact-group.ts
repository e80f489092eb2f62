import { sumOf } from "@/lib/base/sum-of";
import type { GroupTotals, Needs } from "@/lib/query/aggregation";
import type { LogSums, TailNeeds } from "@/lib/query/formula";
import type { Distribution, MeasureName } from "@/lib/query/measures";

/** Some values or bins, and how many rows have each. */
export type Counts = [keys: number[], counts: number[]];

type Counted = [value: number, count: number];

/** A group that holds its rows' values, and not a sketch of them. */
export class ExactGroup implements GroupTotals {
  readonly bucket: number;
  readonly group: GroupTotals["group"];
  private readonly sums: Partial<Record<MeasureName, number>> = {};
  private readonly values: Partial<Record<Distribution, Counted[]>> = {};

  constructor(
    { bucket, group }: Pick<GroupTotals, "bucket" | "group">,
    private readonly needs: Needs & TailNeeds,
  ) {
    this.bucket = bucket;
    this.group = group;
  }

  addSum(measure: MeasureName, sum: number): void {
    this.sums[measure] = this.total(measure) + sum;
  }

  addValues(field: Distribution, [values, counts]: Counts): void {
    const added = values.map((value, at): Counted => [value, counts[at]!]);
    this.values[field] = [...this.valuesOf(field), ...added].sort(([a], [b]) => a - b);
  }

  private valuesOf(field: Distribution): Counted[] {
    return this.values[field] ?? [];
  }

  total(measure: MeasureName): number {
    return this.sums[measure] ?? 0;
  }

  /** By nearest rank. */
  percentile(field: Distribution, percent: number): number | null {
    let left = Math.ceil((sumOf(this.valuesOf(field), ([, count]) => count) * percent) / 100);
    return this.valuesOf(field).find(([, count]) => (left -= count) <= 0)?.[0] ?? null;
  }

  tail(field: Distribution): number[] {
    const countFrom = (threshold: number): number =>
      sumOf(this.valuesOf(field), ([value, count]) => (value >= threshold ? count : 0));
    return (this.needs.thresholds ?? []).map(countFrom);
  }

  logSums(field: Distribution): LogSums {
    const sumOfPower = (power: number): number =>
      sumOf(this.valuesOf(field), ([value, count]) => count * Math.log1p(value) ** power);
    return [sumOfPower(1), sumOfPower(2)];
  }
}
