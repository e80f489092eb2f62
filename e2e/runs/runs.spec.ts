import type { Page } from "@playwright/test";
import { expectTable, group, panel, settled } from "../pages/read-page";
import { DAY, sent } from "../requests/rows";
import { expect, expectAccessible, test } from "../support/test";

test.use({ expectedConsoleErrors: /status of 404.*\/runs\/missing/ });

const TRACE = "stuck/<b>";
const WHO = { trace_id: TRACE, tenant: "acme", user_id: "ada", session_id: "chat-7" };

/** Six turns of a second each. After each a search takes half a second, but the last hangs and fails. */
const STUCK = [4, 6, 9, 20, 24, 28].flatMap((thousands, n) => [
  sent(n * 2000, {
    ...{ ...WHO, id: `turn-${n}`, model: "m", prompt_name: "agent", prompt_version: "v2" },
    ...{ input_tokens: thousands * 1000, cached_input_tokens: [0, 4000, 6000][n] ?? 0, cost_usd: 1, duration_ms: 1000 },
  }),
  sent(n * 2000 + 1000, {
    ...{ ...WHO, id: `search-${n}`, parent_id: `turn-${n}`, kind: "tool", name: "search" },
    ...(n < 5 ? { duration_ms: 500 } : { duration_ms: 9000, error: "index is down" }),
  }),
]);

/** The dearer, the quicker. */
const SHORT = Array.from({ length: 24 }, (_, n) =>
  sent(n, {
    id: `call-${n}`,
    trace_id: `short-${n}`,
    tenant: "beta",
    model: "m",
    cost_usd: n / 100,
    duration_ms: 900 - n,
  }),
);

async function expectFitsPhone(page: Page) {
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
}

test.beforeEach(({ post }) => post([...STUCK, ...SHORT]));

test("the list sorts and pages on the server, and obeys the view", async ({ page }) => {
  await page.goto(`/runs?${DAY}`);
  await settled(page);
  const list = panel(page, "All runs");
  const runs = list.locator("tbody").getByRole("link");
  await expect(runs).toHaveCount(20);
  await expect(list.locator("tbody tr").first().locator("td")).toHaveText([
    ...[TRACE, "acme", "OK", /Mar|2025/],
    ...["6", "1 failed of6", "20.0 s", "$6.00"],
  ]);
  await expect(panel(page, "By tenant").locator("tbody tr")).toHaveText([/^beta24/, /^acme1\$6\.00/]);
  await expect(panel(page, "By prompt version").locator("tbody tr").last()).toHaveText(/^agentv21\$6\.00/);
  await expectTable(panel(page, "Tools"), [["search", "6", "16.7%", "500 ms", "9.00 s"]]);
  await expectAccessible(page);

  await list.getByRole("button", { name: "Time" }).click();
  await expect(runs.nth(1)).toHaveText("short-0");
  await list.getByRole("button", { name: "Show more" }).click();
  await expect(runs.nth(24)).toHaveText("short-23");

  await list.getByRole("button", { name: "acme" }).click();
  await page.getByRole("menuitem", { name: "Filter to this" }).click();
  await expect(runs).toHaveText([TRACE]);
  await expectFitsPhone(page);

  await page.goto("/runs?from=2025-01-01&to=2025-01-02");
  await expect(list).toContainText("the same trace_id");
});

test("a run's page says what went wrong, and leads to its rows and back", async ({ page }) => {
  await page.goto(`/runs?${DAY}`);
  await page.getByRole("link", { name: TRACE }).click();
  const findings = panel(page, "Findings").getByRole("listitem");
  await expect(findings).toHaveText([
    /^The context grew from 4,000 tokens at turn 1 to 28,000 tokens at turn 6/,
    /^The cache broke at turn 4 on m: 0% of the input was cached, after 66.7% at turn 3/,
    /^The tool search was called 6 times in a row/,
  ]);
  await expect(panel(page, "Where the time went").getByRole("img")).toHaveAccessibleName(
    "Model 6.00 s, Tools 11.5 s, Waiting 2.50 s",
  );
  await panel(page, "Input tokens by turn").locator(".recharts-bar-rectangle path").last().hover();
  await expect(panel(page, "Input tokens by turn")).toContainText("Input28,000 tokens");
  await expect(group(page, "Facts").getByRole("link", { name: "ada" })).toHaveAttribute(
    "href",
    /^\/users\/ada\?.*tenant=acme/,
  );
  await expect(group(page, "Facts").getByRole("link", { name: "chat-7" })).toHaveAttribute(
    "href",
    /^\/sessions\/chat-7/,
  );
  await page.mouse.move(0, 0);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await findings.nth(1).getByRole("button").click();
  const marked = panel(page, "Waterfall").locator("[aria-current]");
  await expect(marked).toBeInViewport();
  await marked.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("turn-3");
  await page.getByRole("link", { name: "Open the run" }).click();
  await expect(findings).toHaveCount(3);

  await page.goto("/runs/short-1");
  await expect(panel(page, "Findings")).toContainText("None.");
  await page.goto("/runs/missing");
  await expect(page.getByText("No model call has this trace id")).toBeVisible();
});

test("a run of over 10,000 rows has whole totals, and draws a few hundred", async ({ page, post }) => {
  const call = { trace_id: "long", model: "m", input_tokens: 100, cost_usd: 0.01, duration_ms: 5 };
  // On another day, out of the list's way.
  for (const from of [0, 3400, 6800])
    await post(
      Array.from({ length: 3400 }, (_, n) => sent(2e8 + (from + n) * 10, { ...call, id: `long-${from + n}` })),
    );
  await page.goto("/runs/long");
  await expect(group(page, "Facts")).toContainText(/Cost\$102\.00.*Turns10,200.*Input tokens1,020,000/);
  await expect(panel(page, "Waterfall")).toContainText("The oldest 10,000 of 10,200 rows");
  await expect(panel(page, "Waterfall").locator("li")).toHaveCount(200);
  await expect(panel(page, "Input tokens by turn").locator(".recharts-bar-rectangle")).toHaveCount(200);
});
