import type { TimeRange } from "@/lib/base/time-range";
import type { Unit } from "@/lib/query/metric";
import type { MetricName } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";
import type { Dimension, DimensionValue } from "@/lib/trace/dimensions";
import type { Bucket } from "./buckets";

type ChartType = "line" | "bar" | "area";
export type Values = (number | null)[];

export interface Series {
  key: string;
  label: string;
  color: string;
  /** Absent for a figure that no query gives, which is in the chart's unit. */
  metric?: MetricName;
  /** One value for each grouped dimension. Null for "other". */
  group: DimensionValue[] | null;
  values: Values;
  previous?: Values;
}

export interface TimeSeries {
  type: ChartType;
  unit: Unit;
  dimensions: Dimension[];
  buckets: Bucket[];
  /** The buckets that a partial reply has not reached. */
  unread?: TimeRange;
  /** Each bucket's ungrouped row, for its sample count and companions. */
  totals: (ResultRow | undefined)[];
  /** What else to say of each bucket. */
  notes?: string[];
  series: Series[];
  /** The height of the stack in the period before. */
  previousTotal?: Values;
}

export interface SeriesSpec {
  metrics: MetricName[];
  group_by?: Dimension[];
  /** Bars and areas stack. Figures that do not add up are drawn as lines whatever is asked. */
  type?: ChartType;
  /** Shorter names for the legend. */
  labels?: Partial<Record<MetricName, string>>;
}

/** The sum of the known values, or null if none is known. */
export function sumOfKnown(values: Values): number | null {
  return values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null);
}
