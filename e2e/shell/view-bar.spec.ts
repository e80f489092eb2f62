import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "../support/test";

const timestamp = new Date(Date.now() - 2 * 3_600_000).toISOString();
const ROWS = [
  { id: "bar-1", tenant: "acme", prompt_version: "1.10", ttft_ms: 100, metadata: { plan: "pro" } },
  { id: "bar-2", tenant: "acme", prompt_version: "1.1", ttft_ms: 2000 },
  { id: "bar-3", tenant: "R&D, Zürich", prompt_version: "1.10", ttft_ms: 300 },
  { id: "bar-4", ttft_ms: 400 },
].map((row) => ({ ...row, timestamp, model: "gpt-4o-mini" }));

const expectRows = (page: Page, ...numbers: number[]) =>
  expect(page.getByRole("table", { name: "Requests" }).getByRole("link")).toHaveText(numbers.map((n) => `bar-${n}`));

async function chooseField(page: Page, field: string) {
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("option", { name: field, exact: true }).click();
}

test.beforeEach(({ post }) => post(ROWS));

test("filters live in the URL, follow you, survive a reload, and Back undoes them", async ({ page }) => {
  await page.goto("/requests");
  await expectRows(page, 4, 3, 2, 1);
  await chooseField(page, "Tenant");
  await page.getByRole("option", { name: "acme 2" }).click();
  await expectRows(page, 2, 1);
  await expectAccessible(page);
  await page.getByRole("combobox", { name: "Search values" }).fill("r&d");
  await page.getByRole("option", { name: "R&D, Zürich 1" }).click();
  await page.keyboard.press("Escape");
  await chooseField(page, "Prompt version");
  await page.getByRole("option", { name: "1.10 2" }).click();
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL("/requests?tenant=acme&tenant=R%26D,+Z%C3%BCrich&prompt_version=1.10");
  await expectRows(page, 3, 1);

  await page.reload();
  await expectRows(page, 3, 1);
  await page.getByRole("navigation").getByRole("link", { name: "Latency" }).click();
  await expect(page).toHaveURL(/\/latency\?tenant=acme.*prompt_version=1\.10$/);
  await page.goBack();
  await expectRows(page, 3, 1);
  await page.goBack();
  await expectRows(page, 3, 2, 1);
});

test("missing values can be excluded, metadata filtered, and a link's numeric filter removed", async ({ page }) => {
  await page.goto("/requests?lt.ttft_ms=1000");
  await expectRows(page, 4, 3, 1);
  await expect(page.getByRole("list", { name: "Filters" })).toHaveText("TTFT < 1,000 ms");
  await chooseField(page, "Tenant");
  await page.getByRole("radio", { name: "Exclude" }).click();
  await page.getByRole("option", { name: "(none)" }).click();
  await page.keyboard.press("Escape");
  await expectRows(page, 3, 1);
  await page.getByRole("button", { name: "Remove TTFT filter" }).click();
  await expectRows(page, 3, 2, 1);
  await chooseField(page, "plan metadata");
  await page.getByRole("option", { name: "pro 1" }).click();
  await expectRows(page, 1);
});

test("range, zone, comparison and sort are kept together", async ({ page }) => {
  await page.goto("/requests");
  await expectRows(page, 4, 3, 2, 1);
  await page.getByRole("button", { name: "TTFT" }).click();
  await expectRows(page, 2, 4, 3, 1);
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("button", { name: /^Time range/ }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Time zone/ }).click();
  await page.keyboard.type("kolkata");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^Time range/ }).click();
  await page.getByLabel("From", { exact: true }).fill("2025-01-02T00:00");
  await page.getByLabel("To", { exact: true }).fill("2025-01-01T00:00");
  await page.getByRole("button", { name: "Apply range" }).click();
  await expect(page.getByText("The end must come after the start.")).toBeVisible();
  await page.getByLabel("To", { exact: true }).fill("2025-01-03T00:00");
  await page.getByRole("button", { name: "Apply range" }).click();
  await expect(page).toHaveURL(
    "/requests?from=2025-01-01T18:30:00Z&to=2025-01-02T18:30:00Z&tz=Asia/Kolkata&compare=1&sort=-ttft_ms",
  );
  await page.getByRole("button", { name: "Jump to the data" }).click();
  await expectRows(page, 2, 4, 3, 1);
});

test("a mangled link says what was ignored and shows the rest", async ({ page }) => {
  await page.goto("/requests?from=soon&tz=Mars&sort=up&gte.ttft_ms=slow&tenant=acme");
  await expect(page.getByText("Part of this link was ignored.")).toBeVisible();
  await expectRows(page, 2, 1);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByText("Part of this link was ignored.")).toBeHidden();
});

test("the chosen theme outlasts a reload, and System follows the system", async ({ page }) => {
  await page.goto("/requests");
  await expectRows(page, 4, 3, 2, 1);
  await page.getByRole("radio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expectRows(page, 4, 3, 2, 1);
  await page.getByRole("radio", { name: "System" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test.describe("on a phone in another time zone", () => {
  test.use({ timezoneId: "Asia/Tokyo", viewport: { width: 390, height: 844 } });

  test("times are the browser's, and nothing overflows", async ({ page }) => {
    await page.goto("/requests?from=2025-01-01T00:00:00Z&tenant=acme");
    await expect(page.getByRole("button", { name: /^Time range: Since Jan 1, 09:00/ })).toBeVisible();
    await expectRows(page, 2, 1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test("refreshing, by hand or by itself, brings in new rows", async ({ page, post }) => {
  await page.goto("/requests?tenant=late");
  await expect(page.getByText("No attempt matches")).toBeVisible();
  await post([{ id: "bar-5", tenant: "late", model: "gpt-4o-mini" }]);
  await page.getByRole("button", { name: "Refresh now" }).click();
  await expectRows(page, 5);
  await page.getByRole("button", { name: "Auto-refresh: Off" }).click();
  await page.getByRole("menuitemradio", { name: "Every 5 s" }).click();
  await post([{ id: "bar-6", tenant: "late", model: "gpt-4o-mini" }]);
  await expectRows(page, 6, 5);
});
