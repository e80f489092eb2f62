export { maintenance, rows } from "./at-home";
export { type BusyRange, busyRanges, conditionsWithTotals } from "./busy-ranges";
export { closeClickHouse } from "./clickhouse/connection/client";
export { openClickHouse } from "./clickhouse/open";
export { type Confinement, confinementOf, isConfined, UNCONFINED } from "./confinement";
export type * from "./reads";
export type * from "./row-store";
export * from "./writes";
