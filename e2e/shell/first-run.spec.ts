import { execSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { inviteAndJoin, makeFirstAccount, signInAs } from "../support/people";
import { expect, expectAccessible, test } from "../support/test";

// Each goes on from the last: an empty instance, one with traffic, and one with accounts.
test.describe.configure({ mode: "serial" });

const run = (line: string) => JSON.parse(execSync(line, { encoding: "utf8", stdio: "pipe" }));
const arrivalOf = (page: Page) => page.getByRole("region", { name: "First row" });

async function makeKey(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Make an ingest key" }).click();
  await expect(page.getByText("it cannot be shown again")).toBeVisible();
  return /Bearer ([\w-]+)/.exec(await page.locator("pre").innerText())![1];
}

test("on an empty instance, the page's own curl line turns it green and brings up the overview", async ({
  page,
  product,
}) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Send your first trace" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Load demo data" })).toBeVisible();
  await expectAccessible(page);
  const service = `it's "$(echo ours)"`;
  await page.getByLabel("Your service’s name").fill(service);
  const curl = await page.locator("pre").innerText();
  expect(curl).toContain(`${product.url}/api/v1/traces`);
  expect(curl).not.toContain("Authorization");

  expect(run(curl)).toMatchObject({ accepted: 1, warnings: [] });
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  await expect(page.getByText("420 ms").first()).toBeVisible();
  await expect(arrivalOf(page)).toContainText(`A row has arrived${service}`);
  await page.getByRole("link", { name: "Open the row" }).click();
  await expect(page).toHaveURL(/\/requests\/try-/);
});

test("beside other traffic it waits for the new key, gives a rejection's cause, and names what an old row lacks", async ({
  page,
  product,
  post,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/connect");
  const key = await makeKey(page);
  const curl = await page.locator("pre").innerText();
  const arrival = arrivalOf(page);

  await post([{ id: "another-sender", model: "gpt-4o" }]);
  expect(run(curl.replace("420", "-1"))).toMatchObject({ accepted: 0 });
  await expect(arrival.getByRole("alert")).toContainText(/A post was rejected.*ttft_ms/);
  await expect(arrival).toContainText("Waiting for a row sent with your new key");

  await page.getByRole("radio", { name: "Python" }).click();
  await expect(page.locator("pre").last()).toContainText(`TOKENSCOPE_API_KEY=${key}`);
  run(curl.replace('"tenant": "example"', '"timestamp": "2024-03-05T10:00:00Z"').replace("gpt-4o-mini", "ours"));
  await expect(arrival).toContainText(/No tenant.*tokenscope\.context\(tenant=.*No price for ours/);
  await expect(arrival.getByRole("alert")).toBeHidden();
  await expect(arrival.getByRole("link", { name: "Set its price" })).toHaveAttribute("href", /price_model=ours/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  const kept = await page.evaluate(() => JSON.stringify([location, history.state, localStorage, sessionStorage]));
  expect(kept).not.toContain(key);
  await page.reload();
  await expect(page.getByText("Sign-in is off")).toBeVisible();
  expect(await page.content()).not.toContain(key);
  expect((await fetch(`${product.url}/api/v1/traces`)).status).toBe(200);
});

test("a viewer gets a placeholder, and is told of a post that was not let in", async ({ page, context, product }) => {
  const admin = await makeFirstAccount(product.url);
  await signInAs(context, product.url, await inviteAndJoin(product.url, admin, { role: "viewer" }));
  await page.goto("/connect");
  await expect(page.getByText("Ask an admin for an ingest key")).toBeVisible();
  await expect(page.getByRole("button", { name: "Make an ingest key" })).toBeHidden();
  run(await page.locator("pre").innerText());
  await expect(arrivalOf(page).getByRole("alert")).toContainText("This key is not valid");
});
