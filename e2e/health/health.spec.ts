import { expect, expectAccessible, test } from "../support/test";

test("Settings shows what senders got wrong and left out", async ({ page, request, post }) => {
  await page.goto("/settings");
  await expect(page.getByText("Nothing was rejected")).toBeVisible();
  await expect(page.getByText("No model calls have arrived")).toBeVisible();

  const call = { service: "<b>shop</b>", timestamp: "2025-06-01T12:00:00Z", model: "gpt-4o", streaming: true };
  await post([
    { ...call, id: "timed", ttft_ms: 300 },
    { ...call, id: "untimed", latency: 900 },
  ]);
  await request.post("/api/v1/traces", { data: [-1, -2].map((ttft_ms) => ({ ...call, ttft_ms })) });
  const refused = await request.post("/api/v1/litellm?service=proxy", { data: Buffer.from("[{") });
  expect(refused.status()).toBe(400);

  await page.reload();
  const problems = page.getByRole("region", { name: "Rejections and warnings" });
  await expect(problems.getByRole("heading", { level: 3 })).toHaveText(["proxy", "<b>shop</b>"]);
  await expect(problems.getByRole("listitem")).toHaveText([
    /Refused.*not valid JSON.*LiteLLM's payloads.*1 request/,
    /Rejected.*ttft_ms is negative.*2 rows/,
    /Warning.*"latency".*"duration_ms".*1 row/,
  ]);

  await page.getByRole("radio", { name: "24h" }).click();
  await expect(page).toHaveURL(/window=24h/);
  const gap = page
    .getByRole("region", { name: "Fields left out" })
    .getByRole("listitem")
    .filter({ hasText: "ttft_ms" });
  await expect(gap).toContainText("No time to first token");
  await expectAccessible(page);

  const listed = page.waitForResponse(/\/api\/v1\/traces\?/);
  await gap.getByRole("link", { name: "1 of 2 attempts" }).click();
  expect((await (await listed).json()).rows).toMatchObject([{ id: "untimed" }]);
});
