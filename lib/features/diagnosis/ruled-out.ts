import { formatCount } from "@/lib/query/format-value";
import { known, mean } from "@/lib/query/statistics";
import { lowerFirst } from "@/lib/trace/text";
import { CHECKS } from "./checks";
import { compare } from "./compare";
import { checkedNoun } from "./labels";
import { flagged } from "./sample";
import type { Comparison, DiagnosisCheck, RuledOut } from "./schemas";
import { sidesOf, VERSION_DIMENSIONS, whereOf } from "./slice";
import type { ObservedChange, Study } from "./study";
import { figure, fromTo, sliceName } from "./wording";

/** With fewer calls on a side, finding nothing shows nothing. */
export const ENOUGH_FOR_ALL_CLEAR = 30;
/** With fewer, a fall is too often chance to be called an improvement. */
const ENOUGH_TO_IMPROVE = 100;
const NOTABLE_RATIO = 1.25;
/** A smaller rise will do where a finding accounts for it. */
const FOLLOWING_RATIO = 1.1;
const NOTABLE_SHARE = 0.03;

/** The findings that lengthen a timing, which is searched only for what is left once they are taken out. */
const LENGTHENED_BY: Partial<Record<DiagnosisCheck, DiagnosisCheck[]>> = {
  first_token: ["queue", "input_size", "cache", "mix"],
  decode: ["input_size", "mix"],
  duration: ["queue", "first_token", "decode", "input_size", "output_size", "cache", "mix"],
};

const fewestOf = ({ samples }: Comparison): number => Math.min(samples.before, samples.after);

/** 1 if the plain figure is notably worse, -1 if notably better. */
function drift({ check, unit, before, after }: Comparison, ratio: number = NOTABLE_RATIO): number {
  const [low, high] = [Math.min(before!, after!), Math.max(before!, after!)];
  if (high <= ratio * low || (unit === "ratio" && high - low < NOTABLE_SHARE)) return 0;
  return Math.sign(after! - before!) * (check === "cache" ? -1 : 1);
}

function shares(study: Study, check: "mix" | "versions"): RuledOut {
  const { sample, readings } = study;
  const comparison = { ...compare(study, check, sidesOf(sample, [])), before: null, after: null };
  const label = check === "mix" ? "Traffic mix" : "New versions";
  const said = (outcome: RuledOut["outcome"], title: string): RuledOut => ({ ...comparison, label, outcome, title });
  const dimensions = check === "mix" ? (["model", "route"] as const) : VERSION_DIMENSIONS;
  if (fewestOf(comparison) < ENOUGH_FOR_ALL_CLEAR) return said("too_few", "Too few attempts to compare their shares.");
  if (dimensions.every((dimension) => sample.text[dimension].levels === 1))
    return said("not_measured", `No attempt names ${check === "mix" ? "a model or route" : "a version"}.`);
  if (check === "versions")
    return said("steady", "No new prompt, tool schema, model version or release took a notable share of attempts.");
  return [readings.first_token, readings.decode, readings.duration].every((times) => times.every(Number.isNaN))
    ? said("not_measured", "No attempt has a timing, so no model or route can be told to be slower.")
    : said("steady", "No move to a slower model or route was found.");
}

/** A timing that rose among the calls of a finding, which a median over all calls can hide. */
function following(study: Study, check: DiagnosisCheck, changes: ObservedChange[]): RuledOut | undefined {
  for (const change of changes.filter((each) => LENGTHENED_BY[check]?.includes(each.check))) {
    const comparison = compare(study, check, change, change.isTail ? 95 : 50);
    if (fewestOf(comparison) === 0 || drift(comparison, FOLLOWING_RATIO) <= 0) continue;
    const name = sliceName(whereOf(study.sample, change.slice));
    const rise = `${comparison.label} rose ${fromTo(comparison)}${name && ` for ${name}`}`;
    return { ...comparison, outcome: "moved", title: `${rise}, along with ${CHECKS[change.check].noun}.` };
  }
  return undefined;
}

/** Says so if notably more calls were given up on: the timings of the others cannot speak for them. */
function givenUp({ sample, readings }: Study, check: DiagnosisCheck): string | undefined {
  if (check !== "first_token" && check !== "duration") return undefined;
  const isCut = flagged(sample.text.status, ["timeout", "cancelled"]);
  const untimed = readings[check].map((time, row) => Number(isCut[row] === 1 && Number.isNaN(time)));
  const sides = sidesOf(sample, []);
  const [before, after] = [mean(known(untimed, sides.before)), mean(known(untimed, sides.after))];
  if (after - before < NOTABLE_SHARE) return undefined;
  return `${figure("ratio", after)} of attempts timed out or were cancelled without one, against ${figure("ratio", before)}`;
}

/** What a check with no finding of its own saw. `changes` are what the other checks found. */
export function ruleOut(study: Study, check: DiagnosisCheck, changes: ObservedChange[]): RuledOut {
  if (check === "mix" || check === "versions") return shares(study, check);
  const comparison = compare(study, check, sidesOf(study.sample, []));
  const { label, samples } = comparison;
  const said = (outcome: RuledOut["outcome"], title: string): RuledOut => ({ ...comparison, outcome, title });
  if (samples.before + samples.after === 0 && study.sample.size > 0)
    return said("not_measured", `${label} is unknown: no attempt reports it.`);
  const symptom = following(study, check, changes);
  if (symptom) return symptom;
  if (fewestOf(comparison) < ENOUGH_FOR_ALL_CLEAR) {
    const counts = `${formatCount(samples.before, checkedNoun(check))} in the baseline, ${samples.after.toLocaleString("en-US")} in the window`;
    return said("too_few", `Too few to compare the ${lowerFirst(label)}: ${counts}.`);
  }
  const went = `${label} went ${fromTo(comparison)}`;
  const moved = drift(comparison);
  if (moved > 0) return said("moved", `${went}, though between like attempts the change is slight or within chance.`);
  const unseen = givenUp(study, check);
  if (unseen) return said("not_measured", `${went}, but ${unseen}.`);
  if (moved < 0 && fewestOf(comparison) >= ENOUGH_TO_IMPROVE) return said("improved", `${went}, which is no harm.`);
  return said("steady", `${went}, and no slice stands out.`);
}
