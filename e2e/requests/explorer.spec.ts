import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "../support/test";
import { DAY, sent } from "./rows";

const LIST = `/requests?${DAY}&service=explorer`;
const rows = [
  { tenant: "acme", status: "ok", region: "eu" },
  { tenant: "acme", status: "error", region: "us" },
  { tenant: "globex", status: "ok", region: "eu" },
].map((row, n) => sent(-n * 1000, { ...row, id: `list-${n}`, service: "explorer", model: "m", duration_ms: 900 }));

const table = (page: Page) => page.getByRole("table", { name: "Requests" });
const expectRows = (page: Page, ...numbers: number[]) =>
  expect(table(page).getByRole("link")).toHaveText(numbers.map((n) => `list-${n}`));
const facet = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

test.beforeEach(({ post }) => post(rows));

test("J and K step the side panel, which a reload keeps and Escape closes", async ({ page }) => {
  await page.goto(LIST);
  await expectRows(page, 0, 1, 2);
  for (const [key, n] of [
    ["j", 0],
    ["j", 1],
    ["j", 2],
    ["j", 2],
    ["k", 1],
  ] as const) {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog", { name: `list-${n}` })).toBeVisible();
  }
  await expect(page).toHaveURL(/row=0(:|%3A)list-1/);
  await page.reload();
  const panel = page.getByRole("dialog", { name: "list-1" });
  await expect(panel.getByText("Failed after 900 ms")).toBeVisible();
  await expectAccessible(page);

  await panel.getByLabel("Timeout, ms").press("j");
  await expect(panel.getByLabel("Timeout, ms")).toHaveValue("j");
  await page.keyboard.press("Escape");
  await expect(panel).toBeHidden();
  await expect(page).not.toHaveURL(/row=/);
  await expect(table(page).getByRole("button", { name: "Mar 4, 11:59:59" })).toBeFocused();
});

test("a facet counts under the other filters, and more open on demand", async ({ page }) => {
  await page.goto(LIST);
  await facet(page, "Tenant").getByRole("checkbox", { name: "acme 2" }).click();
  await expectRows(page, 0, 1);
  await expect(facet(page, "Status").getByRole("checkbox", { name: "ok 1" })).toBeVisible();
  await facet(page, "Tenant").getByRole("checkbox", { name: "globex 1" }).click();
  await expectRows(page, 0, 1, 2);
  await page.getByRole("button", { name: "More facets" }).click();
  await facet(page, "Region").getByRole("button").click();
  await facet(page, "Region").getByRole("checkbox", { name: "eu 2" }).click();
  await expectRows(page, 0, 2);
});

test("the chosen columns survive a reload", async ({ page }) => {
  await page.goto(LIST);
  await expectRows(page, 0, 1, 2);
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Region" }).click();
  await page.getByRole("checkbox", { name: "Tenant" }).click();
  await expect(page).toHaveURL(/columns=status,model/);
  await page.reload();
  await expect(table(page).getByRole("columnheader")).toHaveText([
    "Time",
    "Request",
    "Status",
    "Model",
    "Region",
    "TTFT",
    "Duration",
    "Input",
    "Output",
    "Cost",
  ]);
});

test("an empty page with a cursor is read past", async ({ page }) => {
  // The server answers so only if a sorted page's rows are removed while it is read.
  await page.route("**/api/v1/traces?*", async (route) => {
    const url = new URL(route.request().url());
    if (!url.searchParams.has("cursor")) return route.fulfill({ json: { rows: [], next_cursor: "first" } });
    url.searchParams.delete("cursor");
    await route.continue({ url: url.href });
  });
  await page.goto(LIST);
  await expectRows(page, 0, 1, 2);
});

test("at 390 px the facets collapse and the panel fills the screen", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(LIST);
  await expectRows(page, 0, 1, 2);
  await page.getByRole("button", { name: "Facets", exact: true }).click();
  await facet(page, "Status").getByRole("checkbox", { name: "ok 2" }).click();
  await expectRows(page, 0, 2);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await table(page).getByRole("button", { name: "Mar 4, 12:00:00" }).click();
  await page.getByRole("button", { name: "Next request" }).click();
  expect(await page.getByRole("dialog", { name: "list-2" }).boundingBox()).toMatchObject({ x: 0, width: 390 });
  await page.getByRole("button", { name: "Close", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
});
