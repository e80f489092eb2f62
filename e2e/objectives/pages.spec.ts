import type { Locator, Page } from "@playwright/test";
import { HOUR, MINUTE } from "@/lib/base/time-range";
import { ADMIN_KEY, bearer, makeKey } from "../keys/support";
import { expect, expectAccessible, test } from "../support/test";

test.use({
  productOptions: { env: { TOKENSCOPE_API_KEY: ADMIN_KEY } },
  extraHTTPHeaders: bearer(ADMIN_KEY),
  expectedConsoleErrors: /status of 404/,
});

const API = "/api/v1/objectives";
const TENANT = "<b>globex</b>";
const NOW = Date.now();

const calls = (id: string, count: number, fields: object) =>
  Array.from({ length: count }, (_, at) => ({
    id: `${id}-${at}`,
    timestamp: NOW - 100 * HOUR,
    model: "m",
    route: "/chat",
    tenant: "acme",
    streaming: true,
    ttft_ms: 400,
    ...fields,
  }));

// On /chat, 196 calls are good, 1 failed, 3 were slow and 2 have no TTFT. On /search, all 30 have just failed.
const ROWS = [
  ...calls("fast", 190, {}),
  ...calls("fine", 6, { tenant: TENANT }),
  ...calls("failed", 1, { tenant: TENANT, status: "error", ttft_ms: null }),
  ...calls("slow", 2, { tenant: TENANT, ttft_ms: 2500 }),
  ...calls("retried", 1, { tenant: TENANT, status: "error", ttft_ms: null }),
  ...calls("retried", 1, { tenant: TENANT, retry_count: 1, timestamp: NOW - 100 * HOUR + 5000 }),
  ...calls("untimed", 1, { ttft_ms: null }),
  ...calls("unstreamed", 1, { tenant: TENANT, streaming: false, ttft_ms: 9000 }),
  ...calls("search", 30, { route: "/search", status: "error", ttft_ms: null, timestamp: NOW - MINUTE }),
];

const button = (scope: Page | Locator, name: string) => scope.getByRole("button", { name, exact: true });
const figure = (scope: Page | Locator, name: string) => scope.getByRole("group", { name, exact: true });
const items = (page: Page, name: string) => page.getByRole("list", { name, exact: true }).getByRole("listitem");

test.slow();
test.beforeEach(({ post }) => post(ROWS));

test("an objective is made from its preview, leads to its bad calls, and is changed and deleted", async ({ page }) => {
  const dialog = page.getByRole("dialog").first();
  const preview = dialog.getByRole("region", { name: "Preview" });
  const target = dialog.getByLabel("Target");
  await page.goto("/objectives?tenant=nobody");
  await expect(page.getByText("No objectives yet")).toBeVisible();
  await button(page, "New objective").click();
  await dialog.getByLabel("Name").fill("<i>Chat</i>");
  await button(dialog, "Filter").click();
  await page.getByRole("option", { name: "Route", exact: true }).click();
  await page.getByRole("option", { name: /^\/chat/ }).click();
  await page.keyboard.press("Escape");
  await dialog.getByLabel("First token").fill("2000");
  await target.fill("100");
  await target.press("Enter");
  await expect(target).toHaveAccessibleDescription(/^Enter a percentage/);
  await target.fill("96");
  await expect(figure(preview, "Budget left")).toContainText("50.0%4 bad calls, of 8 allowed");
  await expectAccessible(page);
  await button(dialog, "Add objective").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<i>Chat</i>Met");
  await expect(page.getByRole("main")).toContainText("96% of calls should succeed and start answering within 2 s");
  await expect(items(page, "Calls")).toHaveText(["Good196", "Bad4", "Failed1", "Call TTFT over 2 s3", "Unjudged2"]);
  await expect(items(page, "Burn rates").last()).toContainText("Last 3 days–");
  await expect(page.getByRole("row")).toHaveText([/^Tenant/, /^<b>globex<\/b>60.00%/, /^acme100%/]);
  await expect(page.getByRole("link", { name: "Diagnose it" })).toHaveAttribute("href", /^\/diagnose\?.*route=\/chat/);
  await expectAccessible(page);
  for (const [name, count] of Object.entries({ Failed: 1, "Call TTFT over 2 s": 3 })) {
    await page.getByRole("link", { name, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Requests");
    await expect(page.getByRole("row").filter({ hasText: TENANT })).toHaveCount(count);
    await page.goBack();
  }

  await button(page, "Edit").click();
  await target.fill("99");
  await button(dialog, "Save changes").click();
  await expect(dialog).toBeHidden();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Missed");
  await expect(figure(page, "Budget left")).toContainText("−100%4 bad calls, of 2 allowed");
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await button(page, "Delete <i>Chat</i>").click();
  await button(dialog, "Delete objective").click();
  await expect(page.getByText("No objectives yet")).toBeVisible();
});

test("a burning objective shows on a dashboard, but not to a tenant or once deleted", async ({ page, product }) => {
  const { request } = page;
  const make = async (path: string, data: object) => (await (await request.post(path, { data })).json()).id;
  const id = await make(API, { name: "Search works", filters: { route: "/search" }, good: {}, target: 0.9 });
  await make(API, { name: "Unused", filters: { route: "/none" }, good: {}, target: 0.9 });
  const board = await make("/api/v1/dashboards", { title: "B", shared: true, defaults: { filters: { tenant: "x" } } });

  await page.goto(`/dashboards/${board}`);
  await button(page, "Build a panel").click();
  await page.getByRole("radio", { name: "Objective" }).click();
  await expect(button(page, "Apply")).toBeDisabled();
  await page.getByLabel("Objective to show").selectOption("Search works");
  await button(page, "Apply").click();
  await button(page, "Save").click();
  await expect(button(page, "Edit")).toBeVisible();
  await expect(page.getByRole("region", { name: "Search works" })).toContainText("30 bad calls, of 3 allowed");
  const exported = await (await request.get(`/api/v1/dashboards/${board}/export`)).text();
  expect(exported).toContain(id);
  expect(exported).not.toMatch(/search/i);

  await page.setExtraHTTPHeaders(bearer((await makeKey(product.url, "read")).key));
  await page.goto("/objectives");
  await expect(items(page, "Objectives").filter({ hasText: "Unused" })).toContainText(/Good calls–.*Budget left–/);
  await expect(button(page, "New objective")).toHaveCount(0);
  await page.getByRole("link", { name: "Search works" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("10× the rate that the target allows");
  await expect(button(page, "Edit")).toHaveCount(0);

  await page.setExtraHTTPHeaders(bearer((await makeKey(product.url, "read", "x")).key));
  await page.goto(`/dashboards/${board}`);
  await expect(items(page, "Panels")).toHaveText([/^ObjectiveObjectives are shown only to those/]);

  await page.setExtraHTTPHeaders(bearer(ADMIN_KEY));
  await request.delete(`${API}/${id}`);
  await page.reload();
  await expect(items(page, "Panels")).toContainText(["This objective no longer exists."]);
});
