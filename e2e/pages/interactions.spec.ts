import { expect, test } from "../support/test";
import { DAY, KNOWN_ROWS, MARKUP_TENANT } from "./known-rows";
import { downloadCsv, expectTiles, panel, settled } from "./read-page";

test.beforeEach(({ post }) => post(KNOWN_ROWS));

test("filters follow from page to page, survive a reload, and Back undoes them", async ({ page }) => {
  await page.goto(`/?${DAY}`);
  await panel(page, "Top tenants").getByRole("button", { name: "acme" }).click();
  await page.getByRole("menuitem", { name: "Filter to this" }).click();
  await expectTiles(page, { Calls: "9", Cost: "$1.16" });

  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("option", { name: "Prompt version" }).click();
  await page.getByRole("option", { name: /^v1/ }).click();
  await page.keyboard.press("Escape");
  const filtered = { "Cache-hit ratio": "80.0%", Cost: "$0.64" };
  await expectTiles(page, { Calls: "4", ...filtered });

  await page.getByRole("navigation").getByRole("link", { name: "Cost" }).click();
  await expect(page).toHaveURL(/\/cost\?.*tenant=acme&prompt_version=v1/);
  await page.reload();
  await expectTiles(page, { "Cache savings": "$0.40", ...filtered });
  await expect(page.getByRole("list", { name: "Filters" })).toContainText(/acme.*v1/);

  await page.goBack();
  await expectTiles(page, { Calls: "4" });
  await page.goBack();
  await expectTiles(page, { Calls: "9" });
});

test("dragging across a chart zooms to that span", async ({ page }) => {
  await page.goto(`/cost?${DAY}`);
  await settled(page);
  const { x, y, width, height } = (await panel(page, "Cost over time").getByRole("application").boundingBox())!;
  // From 01:20 to 05:40, widened to whole buckets, holds the four calls of 02:10 alone.
  await page.mouse.move(x + width * (80 / 1440), y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * (340 / 1440), y + height / 2, { steps: 4 });
  await page.mouse.up();
  await page.getByRole("menuitem", { name: "Zoom in" }).click();
  await expect(page).toHaveURL(/from=2025-09-10T01:.*to=2025-09-10T0[56]:/);
  await expectTiles(page, { Cost: "$0.64" });
});

test("the matrix takes any two dimensions, and its CSV adds up with other", async ({ page, post }) => {
  // Tenant t spends t × m cents on model m, for 12 tenants and 8 models: 78 × 36 cents in all.
  const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
  const timestamp = "2025-08-01T12:00:00Z";
  await post(
    upTo(12).flatMap((t) =>
      upTo(8).map((m) => ({ id: `${t}-${m}`, timestamp, tenant: `t${t}`, model: `m${m}`, cost_usd: (t * m) / 100 })),
    ),
  );
  await page.goto("/cost?from=2025-08-01T00:00:00Z&to=2025-08-02T00:00:00Z");
  await settled(page);
  await page.getByRole("combobox", { name: "Columns" }).selectOption("model");
  await expect(page).toHaveURL(/columns=model/);
  await page.reload();

  const [headings, ...lines] = await downloadCsv(panel(page, "Tenant × Model"));
  const tenants = [12, 11, 10, 9, 8, 7, 6, 5];
  const models = [8, 7, 6, 5, 4, 3];
  const line = (name: string, t: number) => [name, ...[...models, 1 + 2, 36].map((m) => String((t * m) / 100)), "0"];
  expect(headings).toEqual([
    "tenant",
    ...models.map((m) => `model: m${m}`),
    "(other)",
    "cost_usd",
    "unpriced_requests",
  ]);
  expect(lines).toEqual([...tenants.map((t) => line(`t${t}`, t)), line("(other)", 1 + 2 + 3 + 4), line("(total)", 78)]);
});

test("the tenants' search and sort survive a reload", async ({ page }) => {
  await page.goto(`/tenants?${DAY}`);
  const names = page.locator("tbody td:first-child a");
  await page.getByRole("button", { name: "Failed" }).click();
  await expect(names).toHaveText(["globex", "acme", MARKUP_TENANT]);
  await page.getByRole("searchbox", { name: "Search tenants" }).fill("%");
  await expect(names).toHaveText([MARKUP_TENANT]);
  await expect(page).toHaveURL(/search=/);
  await page.reload();
  await expect(names).toHaveText([MARKUP_TENANT]);
  await page.getByRole("searchbox", { name: "Search tenants" }).clear();
  await expect(names).toHaveText(["globex", "acme", MARKUP_TENANT]);
});

test("any tenant name stays text, and has a page", async ({ page, post }) => {
  const tenants = [MARKUP_TENANT, "a%2Fb", "..", "__proto__", "logo.png"];
  const timestamp = "2025-07-01T12:00:00Z";
  await post(tenants.map((tenant, at) => ({ id: `named-${at}`, timestamp, tenant, model: "m", cost_usd: at + 1 })));
  for (const [at, tenant] of tenants.entries()) {
    await page.goto("/tenants?from=2025-07-01T00:00:00Z&to=2025-07-02T00:00:00Z");
    await page.getByRole("link", { name: tenant, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(tenant);
    await page.reload();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(tenant);
    await expectTiles(page, { Calls: "1", Cost: `$${at + 1}.00` });
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  }
});
