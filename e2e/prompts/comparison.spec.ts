import { downloadCsv, panel, settled } from "../pages/read-page";
import { expect, expectAccessible, test } from "../support/test";

const DAY = "from=2025-08-05T00:00:00Z&to=2025-08-06T00:00:00Z";

// Each version starts an hour after the one before, and makes a call every five minutes.
const ROWS = ["v8", "v9", "v10"].flatMap((prompt_version, hour) =>
  Array.from({ length: 120 }, (_, n) => ({
    id: `${prompt_version}-${n}`,
    timestamp: new Date(Date.UTC(2025, 7, 5, hour, 5 * n)).toISOString(),
    prompt_name: "reply",
    prompt_version,
    model: "own-model",
    ttft_ms: 300 + (n % 12) * 10,
    input_tokens: 1000,
    cached_input_tokens: prompt_version === "v10" ? 0 : 800,
  })),
);

test.beforeEach(({ post }) => post(ROWS));

test("the newest version is compared with the one before, and its figures lead to their requests", async ({ page }) => {
  await page.goto(`/prompts?${DAY}`);
  const comparison = panel(page, "Versions side by side");
  await expect(comparison.getByRole("status")).toHaveText("Against v9, v10 has lower cache-hit ratio (80.0% → 0%).");
  const row = (name: string) => comparison.getByRole("row", { name });
  await expect(row("Cache-hit ratio")).toContainText(/Lower.*120 attempts.*120 attempts.*−80 pt/);
  await comparison.getByRole("radio", { name: "Like for like" }).click();
  await expect(row("Cache-hit ratio")).toContainText(/Lower.*108 attempts.*108 attempts.*−80 pt/);
  await expect(row("Time to first token")).toContainText("No clear difference");
  await expect(row("Cost per successful attempt")).toContainText("Not measured");
  expect((await downloadCsv(comparison)).find(([metric]) => metric === "cache_hit_ratio")?.[1]).toBe("lower");
  await settled(page);
  await expectAccessible(page);
  await row("Cache-hit ratio").getByRole("link", { name: "0%", exact: true }).click();
  await expect(page).toHaveURL(/\/requests\?.*prompt_version=v10/);
  await expect(page.locator("tbody a[href*='/requests/v10-']").first()).toBeVisible();
});

test("a busier prompt with one call to compare is not the one that opens", async ({ page, post }) => {
  const busier = ROWS.map((row, n) => ({
    ...row,
    id: `busier-${n}`,
    prompt_name: "busier",
    prompt_version: n ? "v2" : "v1",
  }));
  await post(busier);
  await page.goto(`/prompts?${DAY}`);
  await expect(panel(page, "Versions side by side").getByRole("status")).toContainText("Against v9, v10");
});

test("a click in the table chooses a version, and the address keeps the choice", async ({ page }) => {
  await page.goto(`/prompts?${DAY}`);
  await settled(page);
  const summary = panel(page, "Versions side by side").getByRole("status");
  await page.getByRole("button", { name: "Compare reply v9" }).click();
  await expect(summary).toHaveText("No clear difference between v9 and v8.");
  await page.getByRole("combobox", { name: "Baseline version" }).selectOption("v9");
  await expect(page).toHaveURL(/baseline=v9/);
  await page.reload();
  await expect(summary).toHaveText("No clear difference between v8 and v9.");
});
