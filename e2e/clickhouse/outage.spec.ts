import { freePort } from "@/lib/db/testing/free-port";
import { startTestClickHouse, type TestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { AS_ADMIN, expect, KEY, scrape, test as base, valueOf } from "../operations/fixtures";
import { expectAccessible } from "../support/axe";
import { makeFirstAccount, signInAs } from "../support/people";

const PASSWORD = "the-clickhouse-password";

const test = base.extend<{ clickhouse: TestClickHouse }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  clickhouse: async ({}, use) => {
    const server = await startTestClickHouse(["--password", PASSWORD]);
    await use(server);
    await server.stop();
  },
});

const addressOf = (url: string, password = PASSWORD) => `${url.replace("//", `//default:${password}@`)}/tokenscope`;

const post = (url: string, id: string) =>
  fetch(`${url}/api/v1/traces`, { method: "POST", headers: AS_ADMIN, body: JSON.stringify({ id, model: "m" }) });

const health = async (url: string) => (await (await fetch(`${url}/api/health`)).json()).clickhouse;

test("a wrong setting stops the start with its cause, but an outage does not", async ({
  postgres,
  clickhouse,
  start,
  refusal,
}) => {
  const env = { DATABASE_URL: postgres.url, TOKENSCOPE_API_KEY: KEY };
  const at = (address: string, more = {}) => ({ env: { ...env, TOKENSCOPE_CLICKHOUSE_URL: address, ...more } });
  const right = addressOf(clickhouse.url);

  const refused = await refusal(at(addressOf(clickhouse.url, "not-the-password")));
  expect(refused).toContain("refused the user default or its password");
  expect(refused).not.toContain("not-the-password");
  expect(await refusal(at(right, { TOKENSCOPE_CLICKHOUSE_BACKLOG: "2M" }))).toContain("a number of rows");

  await (await start(at(right))).dispose();
  expect(await refusal({ env })).toContain("The rows are in ClickHouse, and TOKENSCOPE_CLICKHOUSE_URL is not set");
  expect(await refusal(at(addressOf(`http://127.0.0.1:${await freePort()}`)))).toContain("Nothing listens");

  await clickhouse.kill();
  const { url, output } = await start(at(right, { TOKENSCOPE_CLICKHOUSE_BACKLOG: "1" }));
  expect(output()).toContain("Starting without ClickHouse");
  expect((await post(url, "waits")).status).toBe(200);
  const full = await post(url, "refused");
  expect([full.status, full.headers.get("retry-after")]).toEqual([503, "5"]);
  expect(await health(url)).toMatchObject({ answers: false, backlog_rows: 1, backlog_limit: 1 });
  const metrics = await scrape(url);
  const gauges = ["clickhouse_up", "clickhouse_backlog_rows", "database_up", 'llm_figures_up{window="5m"}'];
  expect(gauges.map((name) => valueOf(metrics, `tokenscope_${name}`))).toEqual([0, 1, 1, 0]);
  expect(metrics).not.toMatch(/^tokenscope_llm_requests/m);

  await clickhouse.start();
  await expect.poll(() => health(url)).toMatchObject({ answers: true, backlog_rows: 0 });
  expect(output()).not.toContain(PASSWORD);
});

test("pages say that ClickHouse is stalled, show no figure, and come back with every row", async ({
  postgres,
  clickhouse,
  start,
  page,
  context,
}) => {
  const env = { DATABASE_URL: postgres.url, TOKENSCOPE_CLICKHOUSE_URL: addressOf(clickhouse.url) };
  const { url } = await start({ env });
  const send = (id: string) =>
    page.request.post(`${url}/api/v1/traces`, { data: { id, model: "m" }, headers: { origin: url } });
  await signInAs(context, url, await makeFirstAccount(url));
  await expect(await send("before")).toBeOK();
  await page.goto(url);
  const calls = page.getByRole("group", { name: "Calls", exact: true });
  await expect(calls.getByRole("link").first()).toHaveText("1");

  clickhouse.pause();
  await expect(await send("during")).toBeOK();
  expect(await health(url)).toMatchObject({ answers: false, backlog_rows: 1 });
  await page.getByRole("button", { name: "Refresh now" }).click();
  const notice = page.getByRole("complementary", { name: "Database" });
  await expect(notice).toContainText("ClickHouse is not answering", { timeout: 30_000 });
  await expect(calls.getByRole("alert")).toHaveText("ClickHouse is not answering.", { timeout: 30_000 });
  await expectAccessible(page);
  await expect(await page.request.get(`${url}/api/v1/keys`)).toBeOK();

  clickhouse.resume();
  await expect(calls.getByRole("link").first()).toHaveText("2", { timeout: 30_000 });
  await expect(page.getByText("ClickHouse is not answering")).toHaveCount(0);
});
