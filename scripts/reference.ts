// Writes the tables of docs/reference from those that define them. The prose around the markers is written by hand.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { splitRoute } from "@/lib/base/endpoint";
import { SETTINGS } from "@/lib/cli/setting-table";
import { RUN_FIGURE_INFO, RUN_METRICS } from "@/lib/query/run-metrics";
import { DISTRIBUTION_INFO, DISTRIBUTION_METRICS } from "@/lib/query/distribution-metrics";
import { PERCENTS } from "@/lib/query/formula";
import { METRICS } from "@/lib/query/metrics";
import { ENDPOINTS } from "@/lib/server/routes";
import { type Field, FIELDS, fieldsWith, type FieldType } from "@/lib/trace/fields";

const FOLDER = new URL("../docs/reference/", import.meta.url);
const BLOCK = /(<!-- generated:(\w+) -->\n)[^]*?(<!-- \/generated -->)/g;

const TYPE_NAMES: Partial<Record<FieldType, string>> = {
  label: "text",
  milliseconds: "ms",
  usd: "USD",
  worked_out: "USD",
  http_status: "100–599",
  json: "JSON",
  usage: "object",
  billed_items: "object",
  headers: "object",
  metadata: "object",
  names: "list",
};

const code = (...names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

/** Descriptions are plain text, in which a word with an underscore is a name. */
const prose = (text: string): string => text.replace(/\b[a-z]\w*_\w*/gi, (name) => code(name));

function table(header: string[], rows: string[][]): string {
  const line = (values: string[]): string => `| ${values.map((value) => value.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

const typeOf = ({ type, values }: Field): string => (values ? code(...values) : (TYPE_NAMES[type] ?? type));

const BLOCKS: Record<string, string> = {
  settings: table(
    ["Variable and flag", "Default", "Meaning"],
    SETTINGS.map(({ variable, flag, default: usual = "none", description }) => [
      flag ? code(variable, flag) : code(variable),
      usual,
      prose(description),
    ]),
  ),
  fields: table(
    ["Field and alias", "Type", "Meaning"],
    FIELDS.map((field) => [code(field.name, ...(field.aliases ?? [])), typeOf(field), prose(field.description)]),
  ),
  dimensions: [
    `You can group and filter by ${code(...fieldsWith("use", "context", "dimension"))} and \`metadata.KEY\`.`,
    `You can also filter by ${code(...fieldsWith("use", "filter"))}, and sort a list by the numbers among those.`,
  ].join("\n\n"),
  metrics: table(
    ["Metric", "Definition"],
    Object.entries(METRICS)
      .filter(([name]) => name === "runs" || !(name in DISTRIBUTION_METRICS || name in RUN_METRICS))
      .map(([name, { description }]) => [code(name), prose(description)]),
  ),
  distributions: [
    `Add ${code(...PERCENTS.map((percent) => `_p${percent}`), "_avg")} or \`_count\` to one of these, as in \`ttft_ms_p95\`:`,
    Object.entries({ ...DISTRIBUTION_INFO, ...RUN_FIGURE_INFO })
      .map(([name, { meaning }]) => `- ${code(name)}: ${meaning}.`)
      .join("\n"),
  ].join("\n\n"),
  routes: table(
    ["Route", "Access", "Summary"],
    ENDPOINTS.toSorted((a, b) => splitRoute(a).path.localeCompare(splitRoute(b).path, "en")).map(
      ({ route, access, summary }) => [code(route), access, prose(summary)],
    ),
  ),
};

function fill(page: string): string {
  return page.replace(BLOCK, (_, start: string, name: string, end: string) => {
    if (!BLOCKS[name]) throw new Error(`A page asks for "${name}", which scripts/reference.ts does not generate.`);
    return `${start}\n${BLOCKS[name]}\n\n${end}`;
  });
}

/** Each page that has a generated part, as it is and as it should be. */
export function referencePages(): { name: string; written: string; generated: string }[] {
  return fs
    .readdirSync(FOLDER)
    .map((name) => ({ name, written: fs.readFileSync(new URL(name, FOLDER), "utf8") }))
    .filter(({ written }) => written.includes("<!-- generated:"))
    .map((page) => ({ ...page, generated: fill(page.written) }));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, generated } of referencePages()) fs.writeFileSync(new URL(name, FOLDER), generated);
}
