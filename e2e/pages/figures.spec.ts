import { expect, test } from "../support/test";
import { DAY, KNOWN_ROWS, MARKUP_TENANT } from "./known-rows";
import { expectTable, expectTiles, group, panel } from "./read-page";

test.beforeEach(({ post }) => post(KNOWN_ROWS));

test("Overview shows the totals", async ({ page }) => {
  await page.goto(`/?${DAY}`);
  await expectTiles(page, {
    Calls: "14",
    "Failed in the end": "35.7%", // 4 limits and 1 timeout in 14
    "Call TTFT p95": "3.00 s",
    "Cache-hit ratio": "40.0%", // 320,000 of 800,000
    Cost: "$2.02",
  });
  await expect(group(page, "Cost")).toContainText("1 unpriced");
  await expect(panel(page, "Inter-token latency").getByRole("listitem")).toHaveText(["p5020 ms", "p9530 ms"]);
});

test("Latency shows nearest-rank percentiles", async ({ page }) => {
  await page.goto(`/latency?${DAY}`);
  const rows = panel(page, "Percentiles by segment").locator("tbody tr");
  await expect(rows.filter({ hasText: /first token|TTFT/i }).getByRole("cell")).toHaveText([
    /1 timeout/,
    ...["600 ms", "3.00 s", "3.00 s", "9"],
  ]);
  await expect(rows.filter({ hasText: /inter-token/i }).getByRole("cell")).toHaveText([
    /./,
    ...["20 ms", "30 ms", "30 ms", "9"],
  ]);
  await expect(rows.filter({ hasText: /queue/i }).getByRole("cell")).toHaveText([/./, "–", "–", "–", "0"]);
});

test("Limits explains each class that occurred", async ({ page }) => {
  await page.goto(`/limits?${DAY}`);
  await expectTiles(page, {
    "Rate limited": "4",
    "Rate-limited share": "28.6%",
    "Quota or too large": "1",
    Retries: "1",
  });
  await expect(group(page, "Causes and fixes").getByRole("heading")).toHaveText(["Token rate", "Quota or billing"]);
  const tokens = panel(page, "Token rate");
  await expect(tokens.getByRole("link").first()).toHaveText("3");
  await expect(tokens.getByRole("definition")).toHaveText([/3$/, /token/i, "2.00 s to 6.00 s"]);
  await expect(tokens.locator("tbody code")).toHaveText(["req_tokens_3", "req_tokens_2", "req_tokens_1"]);
  await expect(tokens).not.toContainText("Waiting won’t help");
  await expect(panel(page, "Quota or billing")).toContainText("Waiting won’t help");
  await expect(panel(page, "Quota or billing")).toContainText("Stop retrying");
  await expectTable(panel(page, "By tenant"), [
    ["acme", "3", "33.3%"],
    ["globex", "1", "25.0%"],
    [MARKUP_TENANT, "0", "0%"],
  ]);
  await tokens.locator("tbody").getByRole("link").first().click();
  await expect(page).toHaveURL(/\/requests\/call-12\?/);
});

test("Limits is all clear only when there are attempts and none was limited", async ({ page }) => {
  await page.goto(`/limits?${DAY}&prompt_version=v1`);
  await expect(page.getByRole("status").filter({ hasText: "No attempt was rate limited" })).toContainText("6 attempts");
  await page.goto(`/limits?${DAY}&tenant=nobody`);
  await expect(panel(page, "429s by class")).toContainText("No attempts match");
  await expect(page.getByText("No attempt was rate limited")).toHaveCount(0);
});

test("Cost splits the bill, and names what it leaves out", async ({ page }) => {
  await page.goto(`/cost?${DAY}`);
  await expectTiles(page, {
    Cost: "$2.02",
    "Input tokens": "800K",
    "Output tokens": "9,000",
    "Cache savings": "$0.37",
  });
  await expect(panel(page, "Cost over time").getByRole("listitem")).toHaveText([
    "Uncached input$0.88",
    "Cache read$0.40",
    "Cache write$0.15",
    "Output$0.090",
    "Unsplit$0.50",
  ]);
  const matrix = panel(page, "Tenant × Prompt version");
  await expect(matrix.getByRole("columnheader")).toHaveText([
    "Tenant",
    "support v2",
    "support v1",
    "summary v1",
    "Total",
  ]);
  await expectTable(matrix, [
    ["acme", "$0.52", "$0.64", "No attempts", "$1.16"],
    ["globex", "$0.36", "No attempts", "$0.50", "$0.86"],
    [MARKUP_TENANT, "No attempts", "No attempts", "–1 unpriced", "–1 unpriced"],
    ["Total", "$0.88", "$0.64", "$0.501 unpriced", "$2.021 unpriced"],
  ]);
  await expectTable(panel(page, "Unmetered attempts"), [["gpt-4o", "openai", "1", "11"]]);
  const unpriced = panel(page, "Unpriced attempts");
  await expectTable(unpriced, [["house-model", "(none)", "1", "2", "Add a price"]]);
  await expect(unpriced).toContainText("send cost_usd");
  await unpriced.locator("tbody").getByRole("link").first().click();
  await expect(page).toHaveURL(/\/requests\?.*unpriced=true/);
  await expect(page.locator("tbody tr")).toHaveText([/house-model/]);
});

test("Tenants lists each tenant, and leads to its own figures", async ({ page }) => {
  await page.goto(`/tenants?${DAY}`);
  await expectTable(panel(page, "All tenants"), [
    [/^acme/, "9", "33.3%", "3", "2.00 s", "10 ms", "600K", "6,000", "53.3%", "$1.16"],
    [/^globex/, "4", "50.0%", "1", "1 timeout3.00 s", "30 ms", "150K", "2,500", "0%", "$0.86"],
    [/^<img/, "1", "0%", "0", "300 ms", "30 ms", "50,000", "500", "0%", "1 unpriced–"],
  ]);
  await page.getByRole("link", { name: "acme", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("acme");
  await expectTiles(page, { Calls: "9", "Cache-hit ratio": "53.3%", Cost: "$1.16" });
});

test("Prompts shows the version that broke the cache", async ({ page }) => {
  await page.goto(`/prompts?${DAY}`);
  await expectTable(panel(page, "Prompts and versions"), [
    ["summary", "v1", "2", "0%", "300 ms", "30 ms", "50,000", "500", "0%", "1 unpriced$0.50", "$0.50"],
    ["support", "v1", "4", "0%", "800 ms", "10 ms", "100K", "1,000", "80.0%", "$0.16", "$0.64"],
    ["support", "v2", "8", "62.5%", "1 timeout3.00 s", "20 ms", "100K", "1,333", "0%", "$0.29", "$0.88"],
  ]);
  for (const chart of ["Traffic by version", "Cache-hit ratio by version"]) {
    const legend = panel(group(page, "support"), chart).getByRole("listitem");
    await expect.poll(async () => (await legend.allTextContents()).sort()).toEqual(["v1", "v2"]);
  }
});
