import { formatCount, formatValue } from "@/lib/query/format-value";
import type { Unit } from "@/lib/query/metric";
import { lowerFirst } from "@/lib/trace/text";
import type { Findings } from "./compare-metrics";
import { isChange } from "./judge";
import type { Basis, ComparedVersion, ComparisonOutcome, MetricComparison } from "./schemas";
import { bySide, SIDES, type VersionPair } from "./sides";

const MOST_NAMED = 3;
const listed = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);
const labels = (metrics: MetricComparison[]): string => listed(metrics.map(({ label }) => lowerFirst(label)));

function briefly(items: string[]): string {
  const rest = items.length - MOST_NAMED;
  return listed(rest > 0 ? [...items.slice(0, MOST_NAMED), `${rest} more`] : items);
}

const clarity = ({ difference }: MetricComparison): number =>
  Math.abs(difference!.value) / (difference!.high - difference!.low + Number.EPSILON);

/** Named first, so that three clearer changes never push them out of the sentence. */
const isWeighty = ({ metric }: MetricComparison): boolean =>
  metric === "failure_rate" || metric === "cost_per_request_usd";

const fromTo = (unit: Unit, { baseline, candidate }: VersionPair<number | null>): string =>
  `${formatValue(unit, baseline)} → ${formatValue(unit, candidate)}`;

function change(row: MetricComparison): string {
  const values = bySide((side) => row[side].value!);
  const factor = values.candidate / values.baseline;
  const times = row.unit !== "ratio" && factor >= 2 && factor < Infinity ? `, ${Number(factor.toPrecision(2))}×` : "";
  return `${row.outcome} ${lowerFirst(row.label)} (${fromTo(row.unit, values)}${times})`;
}

function changesIn({ metrics, cancelled, unpriced }: Findings): string[] {
  const changes = metrics.filter(isChange).sort((a, b) => clarity(b) - clarity(a));
  const share = (calls: string, shares: VersionPair<number> | null): string[] =>
    shares ? [`${shares.candidate > shares.baseline ? "more" : "fewer"} ${calls} (${fromTo("ratio", shares)})`] : [];
  return [
    ...changes.filter(isWeighty).map(change),
    ...share("cancelled attempts", cancelled),
    ...share("attempts of unknown cost", unpriced),
    ...changes.filter((each) => !isWeighty(each)).map(change),
  ];
}

const isUntold = ({ metrics }: Findings): boolean =>
  metrics.every(({ outcome }) => outcome === "too_few" || outcome === "not_measured");

/** A model, and each version's share of calls on it. */
export interface ModelShift extends VersionPair<number> {
  model: string;
}

/** What happened. It finds no difference only if there is none between like calls either. */
export function summaryOf(
  basis: Basis,
  { baseline, candidate }: VersionPair<string>,
  overall: Findings,
  alike: Findings | null,
  shift: ModelShift | null,
): string {
  const against = `Against ${baseline}${basis === "different_times" ? ", which ran at another time" : ""}, ${candidate}`;
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const moved = shift
    ? ` ${percent(shift.candidate)} of ${candidate}’s attempts ran on ${shift.model}, against ${percent(shift.baseline)} of ${baseline}’s.`
    : "";
  const [changes, alikeChanges] = [changesIn(overall), alike ? changesIn(alike) : []];
  if (changes.length > 0) return `${against} has ${briefly(changes)}.${moved}`;
  if (alikeChanges.length > 0) return `${against} has ${briefly(alikeChanges)} between like attempts.${moved}`;
  const count = (outcome: ComparisonOutcome): number =>
    overall.metrics.filter((each) => each.outcome === outcome).length;
  if (count("skewed") > 0) return `${against} finishes fewer of its attempts.${moved}`;
  if (isUntold(overall)) return `Too few attempts to tell ${candidate} from ${baseline}.${moved}`;
  const size = count("negligible") > 0 ? " that is large enough to matter" : "";
  const rest =
    count("too_few") > 0 ? `, with too few attempts to tell on ${formatCount(count("too_few"), "metric")}` : "";
  return `No clear difference between ${candidate} and ${baseline}${size}${rest}.${moved}`;
}

export function likeForLike(
  { baseline, candidate }: VersionPair<string>,
  overall: Findings,
  alike: Findings | null,
): string {
  if (!alike)
    return `${candidate} and ${baseline} have no model in common, so a change of prompt cannot be told from a change of model.`;
  const changes = changesIn(alike);
  if (changes.length > 0) return `Like for like, ${candidate} has ${briefly(changes)}.`;
  if (isUntold(alike)) return "Like for like, there are too few attempts to tell.";
  return changesIn(overall).length > 0
    ? "Like for like, none of that shows: it may come from which models the attempts ran on, or when."
    : "Like for like, nothing stands out either.";
}

export function missingSummary(prompt: string, versions: VersionPair<ComparedVersion | null>): string {
  const named = SIDES.flatMap((side) => versions[side] ?? []);
  const absent = named.filter(({ calls }) => calls === 0).map(({ version }) => version);
  const found =
    absent.length > 0
      ? `${listed(absent)} of ${prompt} had no attempts`
      : `${named.length > 0 ? `Only ${named[0]!.version}` : "No version"} of ${prompt} had attempts`;
  return `${found} in this range: choose a longer range or fewer filters.`;
}

interface ComparedCalls {
  basis: Basis;
  versions: VersionPair<ComparedVersion>;
  models: string[];
  /** The models that only this version called. */
  unshared: VersionPair<{ models: string[]; calls: number }>;
}

export function notesOn(
  { basis, versions, models, unshared }: ComparedCalls,
  overall: Findings,
  alike: Findings | null,
): string[] {
  const shared = alike?.shared ?? [];
  const on = `${briefly(models)}${models.length > 1 ? ", weighted alike for both versions" : ""}`;
  const leftOut = SIDES.flatMap((side) => {
    const { version, calls, compared_calls } = versions[side];
    const own = unshared[side];
    const apart = calls - compared_calls - own.calls;
    const reasons = [
      own.calls > 0 &&
        `${formatCount(own.calls, "attempt")} to ${briefly(own.models)}, which the other version did not call`,
      apart > 0 && `${formatCount(apart, "attempt")} made while the other version was not running on the same model`,
    ].filter((reason) => reason !== false);
    return reasons.length > 0 ? `Like for like leaves out of ${version}: ${reasons.join("; ")}.` : [];
  });
  const unknown = overall.metrics.filter(({ outcome }) => outcome === "not_measured");
  const skewed = overall.metrics.filter(({ outcome }) => outcome === "skewed");
  return [
    skewed.length > 0 &&
      `More of ${versions.candidate.version}’s attempts failed or were cancelled, which can flatter its ${labels(skewed)}.`,
    basis === "same_time" && `Like for like is while both versions were running, on ${on}.`,
    basis === "different_times" &&
      `The versions have no overlap in time, or too little to use, so a difference may come from the provider or the traffic. Like for like is on ${on}.`,
    ...leftOut,
    shared.length > 0 && `Other prompts on the same models moved too, so the interval is wider for ${labels(shared)}.`,
    unknown.length > 0 && `Unknown for one version or both: ${labels(unknown)}.`,
  ].filter((note) => note !== false);
}
