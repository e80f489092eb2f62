import { expectTable, group, panel, settled } from "../pages/read-page";
import { expect, expectAccessible, test } from "../support/test";

const DAY = "from=2025-08-05T00:00:00Z&to=2025-08-06T00:00:00Z";
const at = (clock: string) => ({ timestamp: `2025-08-05T${clock}Z` });
const times = (length: number, row: object) => Array.from({ length }, () => row);

const chat = { route: "/chat", model: "slow", timeout_ms: 10_000, ...at("08:00:00") };
const shared = { provider: "openai", provider_account: "org", model: "shared", service: "api", route: "/extract" };
const refused = { ...shared, tenant: "calm", limit_class: "token_rate", retry_after_ms: 10_000 };
const used = (tenant: string, clock: string, input_tokens: number) => ({
  ...shared,
  tenant,
  ...at(clock),
  input_tokens,
});
const left = (tokens: number) => ({ "x-ratelimit-limit-tokens": "10000", "x-ratelimit-remaining-tokens": `${tokens}` });

const ROWS = [
  ...times(180, { ...chat, duration_ms: 900 }),
  ...times(14, { ...chat, duration_ms: 7000 }),
  ...times(6, { ...chat, duration_ms: 10_000, status: "timeout" }),
  // Usually 2 calls in 20 are the noisy tenant's. In the spell, 8,000 tokens in 10,000 are.
  ...times(18, used("calm", "09:00:00", 1000)),
  ...times(2, used("noisy", "09:00:00", 1000)),
  { ...used("noisy", "14:04:30", 8000), id: "tightest", headers: left(200) },
  { ...refused, ...at("14:05:00"), id: "hasty" },
  { ...refused, ...at("14:05:02"), id: "hasty", retry_count: 1 },
  { ...used("calm", "14:05:05", 2000), id: "hasty", retry_count: 2, provider_request_id: "req_third" },
  { ...refused, ...at("14:05:10"), id: "failover" },
  { ...used("calm", "14:05:11", 500), id: "failover", retry_count: 1, model: "spare" },
  { ...used("calm", "20:00:00", 100), headers: left(9000) },
].map((row, index) => ({ id: `advice-${index}`, ...row }));

test.use({ permissions: ["clipboard-read", "clipboard-write"] });
test.beforeEach(({ post }) => post(ROWS));

test("timeout advice owns up to the hidden tail, and tries other timeouts by keyboard", async ({ page }) => {
  await page.goto(`/latency?${DAY}`);
  await expectTable(panel(page, "Tail against budget"), [
    ["/chat slow", "200", "7.00 s", "≥ 10.0 s", "10 s", "6", /Tail hidden\s*20 s/],
  ]);
  const trial = panel(page, "Try a timeout");
  await expect(trial).toContainText("Timeouts cut 3.0% of attempts");
  await expect(trial).toContainText("With 200 attempts, p99 is rough");
  await expect(trial.getByRole("status")).toContainText("20 s would cut 0% to 3.0%");
  for (let step = 0; step < 3; step++) await trial.getByRole("slider").press("ArrowLeft");
  await expect(trial.getByRole("status")).toContainText("10 s (in use) would cut 3.0%");
  for (let step = 0; step < 2; step++) await trial.getByRole("slider").press("ArrowLeft");
  await expect(trial.getByRole("status")).toContainText("6 s would cut 10.0%");
});

test("headroom leads to the tightest call, and says what to send when there is none", async ({ page }) => {
  await page.goto(`/limits?${DAY}&model=slow`);
  const headroom = panel(page, "Rate-limit headroom");
  await expect(headroom).toContainText("Send the response’s headers");
  await page.goto(`/limits?${DAY}`);
  await expectTable(headroom, [["shared", "org", "tokens", "200 of 10,000 2.0%", "9,000 of 10,000 90.0%", ""]]);
  await expect(headroom.getByRole("img")).toHaveAccessibleName("Under 10% left in 1 of 2 periods with a reading");
  await headroom.getByRole("link").first().click();
  await expect(page).toHaveURL(/\/requests\/tightest\?/);
});

test("the tenant that filled a limit shows even when the view is of its victim", async ({ page }) => {
  await page.goto(`/limits?${DAY}&tenant=calm`);
  await expect(panel(page, "Worst spells").getByRole("button")).toHaveText([/14:05 – 14:06.*3 refused/]);
  const use = panel(page, "Use by tenant");
  await expect(use).toContainText("noisy used 80.0% of the tokens, against its usual 10.0%");
  await expectTable(use, [
    ["noisy", "80.0%", "10.0%", "8,000", "0"],
    ["calm", "20.0%", "90.0%", "2,000", "3"],
  ]);
  await settled(page);
  await expectAccessible(page);
});

test("early retries are counted without the failover, and lead to their own attempt", async ({ page }) => {
  await page.goto(`/limits?${DAY}`);
  const retries = panel(page, "Retries that ignored the refusal");
  await expectTable(retries, [["api", "/extract", "2", "0", "0", "1"]]);
  await expect(retries).toContainText("2 of the 3 retries after 3 refusals");
  const early = group(page, "Before the stated wait");
  await expect(early).toContainText("waited 3.00 s of 10.0 s");
  await early.getByRole("link").click();
  await expect(page).toHaveURL(/\/requests\/hasty\?.*row=2%3Ahasty/);
  await page.getByRole("button", { name: "Copy support note" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Provider request id: req_third");
});

test("a stream that a limit broke off is no all-clear", async ({ page, post }) => {
  const broken = { ...at("03:00:00"), model: "overloaded", status: "partial", limit_class: "capacity" };
  await post([{ ...broken, id: "broken", retry_count: 1 }]);
  await page.goto(`/limits?${DAY}&model=overloaded`);
  await page.getByRole("table", { name: "Latest requests" }).getByRole("link").click();
  await expect(page).toHaveURL(/row=1%3Abroken/);
  await page.goto(`/?${DAY}&model=overloaded`);
  await expect(panel(page, "429s by class").getByRole("application")).toBeVisible();
});
