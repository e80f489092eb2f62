import { expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { testService } from "@/lib/ingest/testing/post";
import { findTraces, listTraces, sampleTraces } from "./traces";
import { versionMarks } from "./version-marks";

useTestDatabase();

test("a cursor is refused when mangled or used with another sort", async () => {
  await testService().post([{ model: "m" }, { model: "m" }]);
  const { next_cursor } = await ask(listTraces, { limit: "1" });
  await expect(ask(listTraces, { cursor: next_cursor, sort: "ttft_ms" })).rejects.toMatchObject({
    code: "invalid_cursor",
  });
  await expect(ask(listTraces, { cursor: "nonsense" })).rejects.toMatchObject({ code: "invalid_cursor" });
});

test("an id that could not be stored is not found", () =>
  expect(ask(findTraces, { id: "a\0" })).rejects.toMatchObject({ status: 404 }));

test("a sample is of the model calls that its filters name", async () => {
  const { post, filters } = testService();
  await post([{ model: "m" }, { model: "m" }, { kind: "tool" }]);
  const { rows } = await ask(sampleTraces, { filters: JSON.stringify(filters), limit: "40" });
  expect(rows.map(({ kind }) => kind)).toEqual(["llm", "llm"]);
});

test("a version is marked where it first appears, and not where it returns", async () => {
  const { post, filters } = testService();
  const calls = [
    ["v1", "04-01T00:00"],
    ["v1", "05-02T00:00"],
    ["v2", "05-03T09:41"],
    ["v2", "05-04T00:00"],
  ];
  await post(
    calls.map(([prompt_version, time]) => ({
      model: "m",
      prompt_name: "triage",
      prompt_version,
      timestamp: `2026-${time}:00Z`,
    })),
  );
  expect(
    (await ask(versionMarks, { from: "2026-05-01", to: "2026-05-08", filters: JSON.stringify(filters) })).marks,
  ).toEqual([
    {
      time: "2026-05-03T09:00:00.000Z",
      until: "2026-05-03T10:00:00.000Z",
      dimension: "prompt_version",
      version: "v2",
      of: "triage",
    },
  ]);
});
