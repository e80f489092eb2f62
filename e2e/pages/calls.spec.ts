import { expect, expectAccessible, test } from "../support/test";
import { DAY } from "./known-rows";
import { expectTiles, group, panel } from "./read-page";

const REFUSED = { http_status: 429, duration_ms: 100 };
const ANSWERED = { ttft_ms: 500, duration_ms: 2000 };

/** Each attempt is sent two seconds after the one before. */
const call = (id: string, ...attempts: object[]) =>
  attempts.map((fields, retry_count) => ({
    ...{ id, retry_count, model: "m", timestamp: `2025-09-10T12:00:0${2 * retry_count}Z` },
    ...fields,
  }));

test.beforeEach(({ post }) =>
  post([
    ...call("at-once", ANSWERED),
    ...call("after-an-error", { http_status: 500 }, ANSWERED),
    ...call("throttled-once", REFUSED, ANSWERED),
    ...call("throttled-twice", REFUSED, REFUSED, ANSWERED),
    ...call("gave-up", REFUSED, REFUSED),
  ]),
);

test("Overview leads with calls, shows the attempts beside them, and each figure opens its rows", async ({ page }) => {
  const tiles = {
    Calls: { figures: ["5", "10"], rows: 5 },
    "Failed in the end": { figures: ["20.0%", "60.0%"], rows: 1 },
    "Recovered calls": { figures: ["3", "5"], rows: 3 },
    "Call TTFT p95": { figures: ["4.50 s", "1 failed", "500 ms"], rows: 4 },
  };
  await page.goto(`/?${DAY}`);
  for (const [name, { figures, rows }] of Object.entries(tiles)) {
    const links = group(page, name).getByRole("link");
    await expect(links, name).toHaveText(figures);
    await links.first().click();
    await expect(page.getByRole("table", { name: "Requests" }).locator("tbody tr"), name).toHaveCount(rows);
    await page.goBack();
  }
});

test("Limits says how many throttled calls recovered, and a call's page how long it took", async ({ page }) => {
  await page.goto(`/limits?${DAY}`);
  await expectTiles(page, { "Rate limited": "5", "Throttled calls": "3" });
  await expect(group(page, "Recovered by retry").getByRole("link")).toHaveText(["2", "66.7%"]);
  await expect(group(page, "Mean wait to recover").getByRole("link")).toHaveText(["3.00 s", "6.00 s"]);
  await expectAccessible(page);
  await group(page, "Recovered by retry").getByRole("link").first().click();
  await expect(page.getByRole("table", { name: "Requests" }).locator("tbody tr")).toHaveText([/twice/, /once/]);

  await page.goto("/requests/throttled-twice");
  await expect(panel(page, "Attempts")).toContainText(
    "The call recovered on attempt 3. It took 4.50 s to its first token and 6.00 s in all.",
  );
});

test("a rule's form names what its metric counts", async ({ page }) => {
  await page.goto("/alerts");
  await page.getByRole("button", { name: "New rule" }).click();
  const dialog = page.getByRole("dialog");
  for (const [metric, heading, threshold, sample] of [
    ["Failed calls", "Calls", "calls", "calls"],
    ["Run turns p95", "Runs", "turns", "runs"],
    ["Users", "Users and sessions", "users", "attempts"],
  ] as const) {
    await dialog.getByLabel("Metric").selectOption({ label: metric });
    await expect(dialog.locator(`optgroup[label="${heading}"] option:checked`)).toHaveText(metric);
    await expect(dialog.getByLabel(`Threshold (${threshold})`)).toBeVisible();
    await expect(dialog.getByLabel(`Minimum ${sample}`)).toBeVisible();
  }
});
