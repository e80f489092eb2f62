import { panel } from "../pages/read-page";
import { expect, expectAccessible, test } from "../support/test";
import { sent } from "./rows";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const call = { provider: "anthropic", model: "claude-sonnet-4-5", route: "/detail", streaming: true };
const timing = { queue_ms: 300, ttft_ms: 800, itl_ms: 20, duration_ms: 2000, timeout_ms: 2000 };
const rows = [
  sent(0, {
    ...call,
    ...timing,
    id: "cut",
    provider_request_id: "req_cut",
    status: "partial",
    delivered_tokens: 61,
    trace_url: "javascript:void 0",
  }),
  ...Array.from({ length: 10 }, (_, n) => sent((n - 5) * 60_000, { ...call, id: `peer-${n}`, ttft_ms: 150 + n * 100 })),
  sent(0, {
    id: "again",
    model: "claude-sonnet-4-5",
    http_status: 429,
    headers: { "retry-after": "2" },
    duration_ms: 100,
  }),
  sent(600, {
    id: "again",
    model: "claude-sonnet-4-5",
    retry_count: 1,
    streaming: false,
    duration_ms: 700,
    input_tokens: 10_100,
    cached_input_tokens: 9000,
    cache_write_tokens: 1000,
    output_tokens: 50,
    trace_url: "https://traces.example/1",
  }),
  ...["one", "two"].map((name, n) =>
    sent(n, { id: `twin-${name}`, model: name, provider: "vllm", input_tokens: 5, provider_request_id: "req_twin" }),
  ),
];

test.beforeEach(({ post }) => post(rows));

test("a partial stream shows what was delivered, its rank and a support note", async ({ page }) => {
  await page.goto("/requests/req_cut?tz=Asia/Kolkata");
  const measured = panel(page, "Where the time went");
  await expect(measured.getByRole("listitem")).toHaveText(["Queue300 ms", "First token500 ms", "Delivered1.20 s"]);
  await expect(measured).toContainText("Timeout 2.00 s");
  await expect(panel(page, "Among its peers").getByRole("listitem").first()).toContainText("Slower than 70%10 peers");
  await expect(page.getByText("javascript:void 0")).toBeVisible();
  await expect(page.locator("a[href^=javascript]")).toHaveCount(0);

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.getByRole("button", { name: "Copy support note" }).click();
  await expect.poll(clipboard).toMatch(/req_cut.*12:00:00.000 UTC.*claude-sonnet-4-5.*About 61 tokens/s);
  await page.getByRole("button", { name: "Copy JSON receipt" }).click();
  expect(JSON.parse(await clipboard())).toMatchObject({ id: "cut", delivered_tokens: 61 });
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the model is filled from the request, and says what was not measured", async ({ page }) => {
  await page.goto("/requests/cut");
  const model = panel(page, "What if");
  await expect(model.getByLabel("Prefill, ms")).toHaveValue("500");
  await expect(model.getByLabel("Output tokens")).toHaveAccessibleDescription("Not measured");
  await model.getByLabel("Output tokens").fill("80");
  await expect(model.getByRole("definition")).toHaveText(["800 ms", "2,380 ms", "61 of 80", "Partial"]);
  await model.getByRole("radio", { name: "Whole" }).click();
  await expect(model.getByRole("definition")).toHaveText(["800 ms", "2,380 ms", "0 of 80", "Timeout"]);
  await model.getByLabel("Queue wait, ms").fill("-1");
  await expect(model).toContainText("Correct the marked input");
});

test("attempts show the wait beside the stated one, and the cost is worked out", async ({ page }) => {
  await page.goto("/requests/again");
  await expect(panel(page, "Attempts")).toContainText("Waited 500 ms · stated 2.00 sRetried too early");
  await page.getByRole("button", { name: "Attempt 2" }).click();
  await expect(panel(page, "Where the time went").getByRole("listitem")).toHaveText(["Duration700 ms"]);
  await expect(panel(page, "Cost").getByRole("cell")).toHaveText(
    ["100 $3.00 $0.0003", "9,000 $0.30 $0.0027", "1,000 $3.75 $0.00375", "50 $15.00 $0.00075", "$0.0075"].flatMap(
      (line) => line.split(" "),
    ),
  );
  await expect(page.getByRole("link", { name: "https://traces.example/1" })).toBeVisible();
});

test("a repeated provider id lists its requests, and an unpriced one says why", async ({ page }) => {
  await page.goto("/requests/req_twin");
  await expect(page.getByText("2 calls share this id")).toBeVisible();
  await panel(page, "Matches").getByRole("button", { name: "twin-two" }).click();
  await expect(panel(page, "Cost")).toContainText("no price was found for two at vllm");
});
