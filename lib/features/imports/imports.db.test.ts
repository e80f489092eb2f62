import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { AppError } from "@/lib/base/errors";
import { ask } from "@/lib/base/testing/ask";
import { prisma } from "@/lib/db/client";
import { useTestDatabase } from "@/lib/db/testing/database";
import { postQuery } from "@/lib/features/explore/run-query";
import { listTraces } from "@/lib/features/explore/traces";
import { findErasure, startErasure } from "@/lib/features/retention/erasures/endpoints";
import { erasing } from "@/lib/features/retention/erasures/erasing";
import { expiry } from "@/lib/features/retention/expiry";
import { closeMonth } from "@/lib/features/statements/close-month";
import { wholeStatement } from "@/lib/features/statements/testing/whole-statement";
import { ingestBody } from "@/lib/ingest/ingest-body";
import { rows as store, UNCONFINED } from "@/lib/rows";
import { resetData, stepUntil } from "@/lib/rows/postgres/retention/testing/steps";
import { rollUpPending } from "@/lib/rows/postgres/rollups/roll-up";
import { countStored } from "@/lib/rows/testing/stored-rows";
import { importBatch } from "./batches/endpoints";
import { findImport, finishImport, listImports, undoImport } from "./endpoints";
import { connectAs, importText, previewText } from "./testing/import-text";
import { undoing } from "./undoing";

useTestDatabase();
beforeEach(async () => {
  await resetData();
  await prisma().import.deleteMany();
});

afterEach(() => vi.restoreAllMocks());

const post = (body, query = "") =>
  ingestBody(Buffer.from(typeof body === "string" ? body : JSON.stringify(body)), new URLSearchParams(query));
const csv = (...lines) => lines.join("\n");
const forTenant = (tenant, more = {}) => ({ defaults: { tenant }, ...more });
const listed = async (caller?) => (await ask(listImports, {}, caller)).imports;
const query = async (asked) => (await ask(postQuery, { from: "2020-01-01", to: "now+1d", ...asked })).rows;
/** Calls and dollars by tenant. */
async function totals() {
  const rows = await query({ metrics: ["requests", "cost_usd"], group_by: ["tenant"] });
  return Object.fromEntries(rows.map(({ tenant, requests, cost_usd }) => [tenant, [requests, cost_usd]]));
}
async function undo({ id }) {
  await ask(undoImport, { id });
  await stepUntil(undoing(2), async () => (await ask(findImport, { id })).state === "undone");
}

const UNDATED = csv("model,cost_usd", "m,1", "m,1", "m,2");
const DATED = csv("timestamp,model,cost_usd", "2026-06-01 10:00,m,1", "2026-06-01 10:00,m,1", "2026-06-02 10:00,m,2");
const WITH_IDS = csv(
  "id,timestamp,model,cost_usd",
  "1,2026-06-01 10:00,m,1",
  "2,2026-06-01 10:01,m,1",
  "3,2026-06-02 10:00,m,2",
);
const FILES = Object.entries({ "no id or time": UNDATED, times: DATED, "ids and times": WITH_IDS });
const grown = (file) => `${file}\n${file.split("\n").at(-1).replace(/^3/, "4").replace(/2$/, "8")}`;

test("a preview gives the calls and dollars that the import then adds, and stores nothing", async () => {
  const file = csv(
    "timestamp,model,input_tokens,output_tokens",
    "2026-06-01,gpt-4o,1000000,0",
    "2026-06-02,own,5,5",
    "2026-06-03,gpt-4o,,",
    "2026-06-03,m,-1,",
  );
  const added = { calls: 3, cost_usd: 2.5, unpriced: 1, unmetered: 1 };
  expect(await previewText(file)).toMatchObject({ added, rejected: 1 });
  expect([await totals(), await prisma().import.count()]).toEqual([{}, 0]);

  expect(await importText(file, forTenant("a"))).toMatchObject({ added, rejected: 1 });
  expect(await previewText(file, forTenant("a"))).toMatchObject({ added: { calls: 0 }, duplicates: 3 });
  expect(await listed()).toMatchObject([
    {
      ...added,
      file_name: "calls.csv",
      options: forTenant("a"),
      state: "finished",
      first_call_at: "2026-06-01T00:00:00.000Z",
      last_call_at: "2026-06-03T00:00:00.000Z",
    },
  ]);
});

test("an import's dollars are the dashboard's: a tool's cost counts, and a step's does not", async () => {
  const file = csv("kind,model,input_tokens,cost_usd", "llm,m,,1", "tool,,,2", "step,,,3", "step,,500,");
  const added = { cost_usd: 3, unpriced: 0 };
  expect(await previewText(file)).toMatchObject({ added });
  expect(await importText(file)).toMatchObject({ added });
  expect(await listed()).toMatchObject([added]);
  expect(await totals()).toEqual({ null: [1, 3] });
});

test("a file that a spreadsheet saved again as Unicode Text is read once its encoding is named, and adds nothing", async () => {
  const file = DATED.replaceAll(",m,", ",modèle,");
  const saved = Buffer.from(`\ufeff${file.replaceAll(",", "\t").replaceAll("\n", "\r\n")}\r\n`, "utf16le");
  await importText(file);
  await expect(importText(saved)).rejects.toThrow(/not valid UTF-8.*encoding=utf-16le/);
  expect(await importText(saved, { encoding: "utf-16le" })).toMatchObject({ accepted: 0, duplicates: 3 });
});

describe.each(FILES)("a file with %s", (_, file) => {
  beforeEach(() => importText(file, forTenant("a")).then(() => undefined));

  test("adds nothing when it comes again, and only its new line when it has grown", async () => {
    expect(await importText(file, forTenant("a"))).toMatchObject({ accepted: 0, duplicates: 3 });
    expect(await importText(grown(file), forTenant("a"))).toMatchObject({ accepted: 1, duplicates: 3 });
    expect(await totals()).toEqual({ a: [4, 12] });
    expect(await listed()).toMatchObject([{ calls: 1 }, { calls: 3 }]);
  });

  test("keeps its cost under another tenant, until it is replaced", async () => {
    const reasons = [{ count: 3, message: expect.stringMatching(/another tenant.*replace/) }];
    expect(await importText(file, forTenant("b"))).toMatchObject({ accepted: 0, reasons });
    expect(await totals()).toEqual({ a: [3, 4] });

    const both = { calls: 3, cost_usd: 4 };
    expect(await previewText(file, forTenant("b", { replace: true }))).toMatchObject({ added: both, replaced: both });
    await importText(file, forTenant("b", { replace: true }));
    expect(await totals()).toEqual({ b: [3, 4] });
    expect(await listed()).toMatchObject([{ calls: 3 }, { state: "replaced", may_undo: false }]);
  });

  test("does not double when it has grown and is given another tenant", async () => {
    await importText(grown(file), forTenant("b"));
    expect(await totals()).toEqual({ a: [3, 4], b: [1, 8] });
  });

  test.each([{ timezone: "Asia/Tokyo" }, { ignored: ["timestamp"] }, { ignored: ["id"] }])(
    "does not double with %j",
    async (options) => {
      expect(await importText(file, forTenant("a", options))).toMatchObject({ accepted: 0 });
    },
  );

  test("comes back from an export as duplicates, whatever the default", async () => {
    const exported = await (await ask(listTraces, { format: "csv" })).text();
    expect(await importText(exported)).toMatchObject({ accepted: 0, duplicates: 3 });
    expect(await importText(exported, { defaults: { service: "s" } })).toMatchObject({ accepted: 0 });
  });

  test("can be undone, and imported again", async () => {
    await undo((await listed())[0]);
    expect(await totals()).toEqual({});
    expect(await importText(file, forTenant("a"))).toMatchObject({ accepted: 3 });
  });
});

test("a date column that is mapped later, or read in the other order, moves the calls and does not double them", async () => {
  const file = csv("Day,model,cost_usd", "01/06/2026,m,1", "02/06/2026,m,2");
  const mapped = (date_order, replace) => ({ renames: [["Day", "timestamp"]], date_order, replace });
  await importText(file);
  expect(await importText(file, mapped("mdy"))).toMatchObject({ accepted: 0, rejected: 2 });
  await importText(file, mapped("mdy", true));
  await importText(file, mapped("dmy", true));
  expect(await totals()).toEqual({ null: [2, 3] });
  expect((await listed())[0].first_call_at).toBe("2026-06-01T00:00:00.000Z");
});

test.each(["prompt_version", "tool_schema_version"])("a call read again with another %s is refused", async (field) => {
  const file = csv("timestamp,model,cost_usd", "2026-06-01T12:00:00Z,m,1");
  await importText(file, { defaults: { [field]: "v1" } });
  expect(await importText(file, { defaults: { [field]: "v2" } })).toMatchObject({ duplicates: 0, rejected: 1 });
});

test("a call that was imported without its user is a duplicate when read with one, and gains it on replacing", async () => {
  const file = csv("timestamp,model,cost_usd,User ID", "2026-06-01T12:00:00Z,m,1,ana");
  await importText(file, { ignored: ["User ID"] });
  expect(await importText(file)).toMatchObject({ duplicates: 1, rejected: 0 });
  await importText(file, { replace: true });
  expect(await query({ group_by: ["user_id"], metrics: ["requests"] })).toEqual([{ user_id: "ana", requests: 1 }]);
});

test("the same bytes in another encoding are refused, or replace the first reading", async () => {
  const file = Buffer.from("tenant,model,cost_usd\na,m,1\n\xe0,m,2", "latin1");
  const first = await importText(file, { encoding: "windows-1252" });
  expect(await importText(file, { encoding: "latin1" })).toMatchObject({ duplicates: 2 });
  await expect(importText(file, { encoding: "windows-1251" })).rejects.toThrow("imported before with another encoding");
  await importText(file, { encoding: "windows-1251", replace: true });
  await stepUntil(undoing(), async () => (await ask(findImport, { id: first.id })).state === "undone");
  expect(await totals()).toEqual({ a: [1, 1], "\u0430": [1, 2] });
});

test("two imports of one file at once store it once", async () => {
  await Promise.all(["a", "b"].map((tenant) => importText(DATED, forTenant(tenant))));
  expect(await query({ metrics: ["cost_usd"] })).toEqual([{ cost_usd: 4 }]);
});

test("a label of its own keeps a like file apart", async () => {
  await importText(UNDATED);
  expect(await importText(UNDATED, { defaults: { "metadata.file": "second" } })).toMatchObject({ accepted: 3 });
});

test.each(["id", "ref"])(
  "a corrected import takes the place of one that had no counts (first column: %s)",
  async (name) => {
    const file = csv(`${name},model,In,Out`, "1,gpt-4o,1000000,0", "2,gpt-4o,0,1000000");
    expect(await importText(file)).toMatchObject({ added: { cost_usd: null, unmetered: 2 } });
    const renames = [
      ["In", "input_tokens"],
      ["Out", "output_tokens"],
    ];
    expect(await importText(file, { renames })).toMatchObject({ accepted: 2, rejected: 0 });
    expect(await totals()).toEqual({ null: [2, 12.5] });
  },
);

describe("ids that other calls have taken", () => {
  const day = (date, tenant = "a", tokens = 5) =>
    csv("id,timestamp,tenant,input_tokens,cost_usd", ...[1, 2, 3].map((id) => `${id},${date},${tenant},${tokens},1`));

  test.each([
    ["the next day", day("2026-06-02 10:00")],
    ["later that day", day("2026-06-01 15:00")],
    ["the next half hour", day("2026-06-01 10:30", "a", 6)],
    ["another tenant", day("2026-06-01 10:00", "b")],
    ["a file with no times", day("", "a", 6)],
  ])("are new calls in %s, once", async (_, second) => {
    const first = await importText(day("2026-06-01 10:00"));
    expect(await importText(second)).toMatchObject({ accepted: 3, rejected: 0 });
    expect(await importText(second)).toMatchObject({ accepted: 0, duplicates: 3 });
    await undo(first);
    expect(await importText(second)).toMatchObject({ accepted: 0, duplicates: 3 });
  });

  test("are new calls each time that they restart within one file", async () => {
    const days = ["06-01 10:00", "06-01 12:00", "06-01 14:00", "06-02 10:00"].map((time) => day(`2026-${time}`));
    expect(await importText(csv(...days))).toMatchObject({ accepted: 12, rejected: 0 });
  });

  test("are new calls in another tenant's file, named by a default", async () => {
    await importText(csv("id,input_tokens", "req-1,5"), forTenant("a"));
    expect(await importText(csv("id,input_tokens", "req-1,6"), forTenant("b"))).toMatchObject({ accepted: 1 });
  });

  test("are not new when a sender has posted the same call, which no import replaces", async () => {
    await post({ id: "1", timestamp: "2026-06-01T10:00:03Z", tenant: "a", input_tokens: 5 });
    await post({ id: "2", timestamp: "2026-06-01T10:00:00Z", tenant: "a", input_tokens: 9 });
    const report = await importText(day("2026-06-01 10:00"), { replace: true });
    expect(report).toMatchObject({ accepted: 1, duplicates: 1, rejected: 1 });
  });
});

test("rows that release 0.1.0 imported are known by their ids", async () => {
  await post({
    id: "file-ae0eb459b81332ef5673ea6d-1",
    timestamp: "2026-06-01T10:00:00Z",
    tenant: "a",
    model: "m",
    cost_usd: 1,
  });
  expect(await importText(DATED, forTenant("a"))).toMatchObject({ accepted: 2, duplicates: 1 });
});

test.each(["model,In\nm,1", '{"model":"m"}\n{"model":"m","In":1}'])(
  "a map that matches nothing in %j is refused",
  async (file) => {
    const refusal = /"Inn:input_tokens" matches no column. The columns are "model", "In"/;
    await expect(importText(file, { renames: [["Inn", "input_tokens"]] })).rejects.toThrow(refusal);
    if (!file.startsWith("{")) await expect(post(file, "map=Inn:input_tokens")).rejects.toThrow(refusal);
    expect(await totals()).toEqual({});
    expect(await importText(file, { renames: [["in", "input_tokens"]] })).toMatchObject({ rejected: 0 });
  },
);

describe("between an import's record and its rows", () => {
  const { append } = store;
  const killed = () => Promise.reject(new AppError(409, "killed", "killed"));
  const interpose = (instead) => vi.spyOn(store, "append").mockImplementationOnce(instead);

  test.each([
    ["before", killed, 0],
    ["after", (batch) => append(batch).then(killed), 2],
  ])("a kill %s the rows leaves it listed, and it can go on", async (_, instead, calls) => {
    interpose(instead);
    await expect(importText(DATED)).rejects.toThrow("killed");
    expect(await listed()).toMatchObject([{ state: "unfinished", calls }]);
    await importText(DATED);
    expect(await listed()).toMatchObject([{ state: "finished", calls: 3, cost_usd: 4 }]);
  });

  test("a sender's own post of a call has the batch planned again", async () => {
    const call = { id: "1", timestamp: "2026-06-01T10:00:00Z", model: "m", cost_usd: 1 };
    interpose((batch) => post(call).then(() => append(batch)));
    expect(await importText(WITH_IDS)).toMatchObject({ accepted: 2, duplicates: 1 });
    expect(await totals()).toEqual({ null: [3, 4] });
  });

  test.each([false, true])("a whole undo leaves no row (the sender's replica is killed: %s)", async (isKilled) => {
    interpose(async (batch) => {
      await undo((await listed())[0]);
      const outcomes = await append(batch);
      return isKilled ? killed() : outcomes;
    });
    await expect(importText(DATED)).rejects.toThrow(isKilled ? "killed" : "was undone");
    expect(await countStored()).toBe(isKilled ? 2 : 0);
    for (const job = undoing(2); await job.step(););
    expect(await totals()).toEqual({});
  });
});

describe("undoing", () => {
  test("goes on after a stop, leaves the rows of others, and is audited", async () => {
    await post({ id: "1", timestamp: "2026-06-01T10:00:00Z", tenant: "a", model: "m", cost_usd: 1 });
    const first = await importText(WITH_IDS, forTenant("a"));
    await importText(grown(WITH_IDS), forTenant("a"));
    await rollUpPending(100);
    await ask(undoImport, { id: first.id });
    await undoing(1).step();
    expect(await ask(findImport, { id: first.id })).toMatchObject({ state: "undoing", calls: 1 });
    await expect(ask(importBatch, { id: first.id, rows: [] })).rejects.toMatchObject({ status: 409 });
    await undo(first);
    expect(await totals()).toEqual({ a: [2, 9] });
    expect(
      await prisma().auditEntry.findMany({ where: { action: { contains: "undo" } }, orderBy: { id: "asc" } }),
    ).toMatchObject([
      { action: "import.undo_started", subject: "calls.csv", details: { calls: 2, cost_usd: 3 } },
      { action: "import.undone" },
    ]);
  });

  test("loses nothing of the same file imported again meanwhile", async () => {
    const first = await importText(DATED);
    await ask(undoImport, { id: first.id });
    await importText(DATED);
    await undo(first);
    expect(await totals()).toEqual({ null: [3, 4] });
  });

  test("leaves a closed statement as it is, and credits the next", async () => {
    const first = await importText(DATED, forTenant("a"));
    await closeMonth("2026-06", { timezone: "UTC" });
    await undo(first);
    const amounts = async (month) =>
      (await wholeStatement(UNCONFINED, { month })).lines.map(({ amount_usd }) => Number(amount_usd));
    expect([await amounts("2026-06"), await amounts("2026-07")]).toEqual([[4], [-4]]);
  });
});

test("only its sender adds to an import, and only they or an admin replace or undo it", async () => {
  const key = (level, id) => ({ kind: "key", id, name: id, level, tenant: null });
  const owner = key("ingest", "owner");
  const { id } = await importText(DATED, forTenant("a"), connectAs(owner));
  const batch = { id, rows: [{ key: "k", row: { model: "m" } }] };
  for (const [other, status] of [
    [key("ingest", "other"), 404],
    [key("member", "other"), 403],
  ]) {
    for (const change of [importBatch, finishImport, undoImport])
      await expect(ask(change, batch, other)).rejects.toMatchObject({ status });
    const replacing = importText(DATED, forTenant("b", { replace: true }), connectAs(other));
    expect(await replacing).toMatchObject({ accepted: 0, rejected: 3 });
  }
  await expect(ask(importBatch, batch, key("admin", "other"))).rejects.toMatchObject({ status: 403 });
  await post({ model: "m", import_id: id }, `import_id=${id}`);
  expect(await listed(key("ingest", "other"))).toEqual([]);
  expect(await listed(key("member", "other"))).toMatchObject([{ calls: 3, may_undo: false, actor: { name: "owner" } }]);
  expect(await ask(undoImport, { id }, owner)).toMatchObject({ state: "undoing" });
});

test("an erased tenant's name leaves the imports", async () => {
  await importText(DATED, forTenant("acme"));
  await importText(csv("tenant,model", ",m", "other,m"), forTenant("acme"));
  const { id } = await ask(startErasure, { tenant: "acme", confirm: "acme" });
  await stepUntil(erasing(), async () => (await ask(findErasure, { id })).finished_at !== null);
  expect(await listed()).toMatchObject([{ calls: 1 }, { calls: 0 }]);
  expect(JSON.stringify(await prisma().import.findMany())).not.toContain("acme");
});

test("an import counts what retention keeps, and goes with its last row", async () => {
  await importText(DATED);
  await prisma().import.updateMany({ data: { started_at: new Date("2026-06-02T12:00:00Z") } });
  const expireBefore = async (day) => {
    await prisma().retention.updateMany({ data: { horizon: new Date(day), is_deleting: true } });
    await stepUntil(expiry(), async () => !(await prisma().retention.findFirstOrThrow()).is_deleting);
  };
  await expireBefore("2026-06-02");
  expect(await listed()).toMatchObject([{ calls: 1, cost_usd: 2 }]);
  expect(await previewText(DATED)).toMatchObject({ accepted: 0, duplicates: 1, rejected: 2 });
  await expireBefore("2026-06-03");
  expect(await listed()).toEqual([]);
});

describe("a Claude Code log", () => {
  const line = (type, more) =>
    JSON.stringify({ type, uuid: crypto.randomUUID(), sessionId: "s", timestamp: "2026-06-01T10:00:00Z", ...more });
  const snapshot = (id, output_tokens, model = "claude-sonnet-4-5") =>
    line("assistant", {
      requestId: `req_${id}`,
      cwd: "/private",
      message: { id, model, content: [{ text: "private" }], usage: { input_tokens: 0, output_tokens } },
    });
  const OTHERS = [
    line("user", { message: { content: "private" } }),
    line("system", { durationMs: 5, error: "private" }),
    JSON.stringify({ type: "summary", summary: "private", leafUuid: "u" }),
    JSON.stringify({ type: "queue-operation", sessionId: "s", content: "private" }),
    snapshot("own", 0, "<synthetic>"),
  ];
  const START = [...OTHERS, snapshot("a", 1), snapshot("b", 1), snapshot("a", 100_000)];
  const END = [snapshot("b", 200_000), snapshot("a", 2)];

  test.each([
    ["one post", () => post(csv(...START, ...END))],
    [
      "a post for each line",
      () => [...START, ...END].reduce((last, text) => last.then(() => post(text)), Promise.resolve()),
    ],
    ["an import", () => importText(csv(...START, ...END))],
    ["an import that has grown", () => importText(csv(...START)).then(() => importText(csv(...START, ...END)))],
    ["an import and a post", () => importText(csv(...START)).then(() => post(csv(...END)))],
  ])("gives the last snapshot of each message, and no content, in %s", async (_, send) => {
    const { rejected } = await send();
    expect(rejected.length ?? rejected).toBe(0);
    expect(await query({ group_by: ["session_id"], metrics: ["requests", "output_tokens", "cost_usd"] })).toEqual([
      { session_id: "s", requests: 2, output_tokens: 300_000, cost_usd: 4.5 },
    ]);
    expect(await (await ask(listTraces, { format: "ndjson" })).text()).not.toContain("private");
  });

  test("is previewed with what its later snapshots add", async () => {
    await importText(csv(...START));
    const { added, replaced } = await previewText(csv(...START, ...END));
    expect([added.calls, added.cost_usd, replaced.calls]).toEqual([0, expect.closeTo(2.999985, 9), 0]);
  });

  test("cannot overwrite another tenant's call, and a row of one's own with a type and a session stays a row", async () => {
    await post(snapshot("a", 1), "tenant=a");
    expect(await post(csv(OTHERS[0], snapshot("a", 2)), "tenant=b")).toMatchObject({
      rejected: [{ index: 1, field: "id" }],
    });
    expect(await post({ type: "chat", sessionId: "s", ttft_ms: 1 })).toMatchObject({ accepted: 1 });
  });
});

test.each([
  ["the next day", ["1,0,2026-06-02 10:00:00,m,429,1", "1,1,2026-06-02 10:00:02,m,200,1"], 2000],
  ["newest first", ["1,1,2026-06-02 10:00:02,m,200,1", "1,0,2026-06-02 10:00:00,m,429,1"], 2000],
  ["over midnight", ["1,0,2026-06-02 23:59:59,m,429,1", "1,1,2026-06-03 00:00:01,m,200,1"], 2000],
])(
  "a retry stays with its first attempt when an earlier call has their id: %s",
  async (_, lines, throttled_wait_ms) => {
    const header = "id,retry_count,timestamp,model,http_status,duration_ms";
    await importText(csv(header, "1,0,2026-06-01 10:00:00,m,200,5"));
    const metrics = ["requests", "calls", "failed_calls", "throttled_wait_ms"];
    for (const options of [{}, {}, { replace: true }]) {
      await importText(csv(header, ...lines), options);
      expect(await query({ metrics })).toEqual([{ requests: 3, calls: 2, failed_calls: 0, throttled_wait_ms }]);
    }
  },
);
