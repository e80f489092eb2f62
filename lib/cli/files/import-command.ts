import fs from "node:fs";
import { isAppError } from "@/lib/base/errors";
import { nearestName } from "@/lib/base/nearest-name";
import { parse } from "@/lib/base/parse";
import { SetupError } from "@/lib/base/setup-error";
import { checkMappings, importFile, type ImportJob, previewImport } from "@/lib/features/imports/file/import-file";
import {
  describeCounts,
  describeEffect,
  describeFiles,
  describeGaps,
  describeLeftOut,
  describeLines,
  describeSkipped,
  type ImportReport,
  type LineRejection,
} from "@/lib/features/imports/file/import-report";
import type { Inspection } from "@/lib/features/imports/file/inspect-file";
import { inspectUpload, type Upload } from "@/lib/features/imports/file/inspect-upload";
import { type FileColumn, fileColumns } from "@/lib/features/imports/file/preview-file";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { readIngestOptions } from "@/lib/ingest/ingest-options";
import { csvLine } from "@/lib/ingest/sources/csv-cell";
import { fileFormatSchema } from "@/lib/ingest/sources/file-options";
import { COLUMN_DIMENSIONS, isDimension } from "@/lib/trace/dimensions";
import { normalName } from "@/lib/trace/normal-name";
import type { TokenscopeServer } from "../call-server";
import { connect } from "./connect";
import { fileError, openLocalFiles, userPath } from "./local-file";
import { createProgress, printable } from "./progress";

export interface ImportFlags {
  map?: string[];
  set?: string[];
  ignore?: string[];
  timezone?: string;
  encoding?: string;
  delimiter?: string;
  decimal?: string;
  dateOrder?: string;
  rejections?: string;
  dryRun?: boolean;
  replace?: boolean;
}

const SOME_REJECTED = 2;
const PROGRESS_MS = 1000;
const COUNT_FIELDS = ["input_tokens", "output_tokens"];

/** Messages name a URL parameter, which here is a flag. */
const asFlags = (message: string): string =>
  message.replace(/\b(decimal|date_order|encoding|map|replace)=(\.)?/g, (_, name: string, stop?: string) => {
    return `--${name.replace("_", "-")}${stop ?? " "}`;
  });

function defaultOf(pair: string): [string, string] {
  const [name = "", value] = pair.split(/=(.*)/s);
  if (value && isDimension(name)) return [name, value];
  throw new SetupError(
    `--set ${pair}: name a dimension and a value, as in --set ${nearestName(name, COLUMN_DIMENSIONS)}=VALUE.`,
  );
}

function optionsOf({ map = [], set = [], ignore, timezone, dateOrder, replace, ...flags }: ImportFlags): ImportOptions {
  return {
    ...parse(fileFormatSchema, { ...flags, date_order: dateOrder }),
    renames: readIngestOptions(new URLSearchParams(map.map((mapping) => ["map", mapping]))).options.renames,
    defaults: Object.fromEntries(set.map(defaultOf)),
    ignored: ignore,
    timezone,
    replace,
  };
}

function openRejectionList(name: string | undefined, { files }: Upload): (rejections: LineRejection[]) => void {
  if (name === undefined) return () => undefined;
  const list = userPath(name);
  const columns = ["line", "field", "message", ...(files[0]?.path === undefined ? [] : ["file"])];
  try {
    fs.writeFileSync(list, csvLine(columns));
  } catch (error) {
    throw fileError("write", list, error);
  }
  const lineOf = ({ line, field, message, file }: LineRejection): string =>
    csvLine([line, field, asFlags(message), file ?? null].slice(0, columns.length));
  return (rejections) => fs.appendFileSync(list, rejections.map(lineOf).join(""));
}

/** The list is written afresh, which would empty a file that is about to be read. */
function refuseOverwriting(list: string | undefined, imported: string, { files }: Upload): void {
  const paths = [imported, ...files.flatMap((file) => (file.path ? `${imported}/${file.path}` : []))];
  if (list !== undefined && paths.map(userPath).includes(userPath(list)))
    throw new SetupError("--rejections names a file to import. Choose another.");
}

function summary(headlines: string[], report: ImportReport): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${printable(asFlags(line))}`)] : [];
  const reasons = report.reasons.map((reason) => `${describeLines(reason)}: ${reason.message}`);
  const warnings = [...describeGaps(report.added), ...report.warnings];
  return [...headlines, ...section("Rejected", reasons), ...section("Warnings", warnings)].join("\n");
}

const forShell = (word: string): string => (/^[\w.:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** What the browser would suggest, for columns and fields that no flag names yet. */
function suggestions(columns: FileColumn[], { renames = [], ignored = [] }: ImportOptions): FileColumn[] {
  const named = new Set([...renames.map(([from]) => from), ...ignored].map(normalName));
  const isMappedCount = (field: string): boolean =>
    COUNT_FIELDS.includes(field) && renames.some(([, to]) => to === field);
  return columns.filter(
    ({ name, suggestion }) => suggestion && !named.has(normalName(name)) && !isMappedCount(suggestion),
  );
}

/** Without its token counts a file would import cleanly and cost nothing, so those columns have to be decided on. */
function checkColumns(inspection: Inspection, options: ImportOptions, say: (line: string) => void): void {
  const columns = fileColumns(inspection);
  const suggested = suggestions(columns, options);
  if (suggested.length === 0) return;
  const maps = suggested.map(({ name, suggestion }) => `--map ${forShell(`${name}:${suggestion}`)}`);
  say(`Some columns look like fields, and are stored only with: ${maps.join(" ")}`);
  const counts = suggested.filter(({ suggestion }) => COUNT_FIELDS.includes(suggestion!));
  const fields = [...columns.map(({ target }) => target), ...(options.renames ?? []).map(([, to]) => to)];
  if (counts.length === 0 || fields.includes("usage") || fields.includes("cost_usd")) return;
  const ignores = printable(counts.map(({ name }) => `--ignore ${forShell(name)}`).join(" "));
  throw new SetupError(
    `Nothing was imported: without their token counts the attempts would have no cost. Add those flags, or ${ignores}.`,
  );
}

async function importAndDescribe(job: ImportJob, isDryRun: boolean): Promise<[headlines: string[], ImportReport]> {
  if (isDryRun) {
    const report = await previewImport(job);
    return [[`Would add ${describeEffect(report)}. Nothing was stored.`, describeLeftOut(report)], report];
  }
  const report = await importFile(job);
  const added = `Added ${describeEffect(report)}. To undo it: tokenscope imports undo ${report.id}`;
  return [[`${describeCounts(report)}.`, ...(report.added.calls > 0 ? [added] : [])], report];
}

/** Gives the exit code. */
export async function runImport(name: string, flags: ImportFlags, server: TokenscopeServer): Promise<number> {
  const { dryRun = false } = flags;
  const progress = createProgress();
  let soFar: ImportReport | undefined;
  const source = await openLocalFiles(name);
  const percent = (): string => `${Math.floor(100 * source.shareRead())}%`;
  try {
    const options = optionsOf(flags);
    const ticker = setInterval(() => progress.show(`Reading: ${percent()}`), PROGRESS_MS);
    const upload = await inspectUpload(source.files, source.isFolder, options).finally(() => clearInterval(ticker));
    progress.end();
    const found = describeFiles(upload.files);
    if (found) console.log(found);
    if (upload.skipped.length > 0) console.log(printable(describeSkipped(upload.skipped)));
    await checkMappings({ upload, options });
    checkColumns(upload.first, options, progress.say);
    refuseOverwriting(flags.rejections, name, upload);
    const listRejections = openRejectionList(flags.rejections, upload);
    const job: ImportJob = {
      name: source.name,
      upload,
      options,
      connection: connect(server, progress.say),
      onBatch(totals, rejections) {
        soFar = totals;
        listRejections(rejections);
        if (source.shareRead() < 1) progress.show(`${percent()}: ${describeCounts(totals)}`);
      },
    };
    const [headlines, report] = await importAndDescribe(job, dryRun);
    progress.end();
    console.log(summary(headlines, report));
    return report.rejected > 0 ? SOME_REJECTED : 0;
  } catch (error) {
    progress.end();
    if (soFar && !dryRun)
      console.log(summary([`Stopped early, and safe to run again. So far: ${describeCounts(soFar)}.`], soFar));
    throw isAppError(error) ? new SetupError(printable(asFlags(error.message))) : error;
  } finally {
    await source.close();
  }
}
