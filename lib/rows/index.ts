export { maintenance, rows } from "./at-home";
export { type BusyRange, busyRanges, conditionsWithTotals } from "./busy-ranges";
export { type Confinement, confinementOf, isConfined, UNCONFINED } from "./confinement";
export type * from "./reads";
export type * from "./row-store";
export * from "./writes";
