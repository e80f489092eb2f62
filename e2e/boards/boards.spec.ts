import fs from "node:fs";
import { expect, expectAccessible, test } from "../support/test";

test.use({ expectedConsoleErrors: /status of 40[049]/ });

const API = "/api/v1/dashboards";
const figure = (title) => ({ kind: "figure", title, query: { metrics: ["requests"] } });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const tile = (page, name) => page.getByRole("group", { name, exact: true });
const make = async (request, data) => (await request.post(API, { data })).json();
const stored = async (request, id) => (await request.get(`${API}/${id}`)).json();
const titlesOf = ({ panels }) => panels.map(({ title }) => title);

async function save(page) {
  await button(page, "Save").click();
  await expect(button(page, "Edit")).toBeVisible();
}

/** Runs in the page. React renders the router's move in slices: here they are tiny, and Back comes after the third. */
async function clickThenGoBackMidRender(target: HTMLElement) {
  const { postMessage } = MessagePort.prototype;
  const now = performance.now.bind(performance);
  let [skew, slices] = [0, 0];
  performance.now = () => now() + (skew += 0.1);
  const scheduler = await new Promise<MessagePort>((hold) => {
    MessagePort.prototype.postMessage = function (message) {
      if (++slices > 3) hold(this);
      else postMessage.call(this, message);
    };
    target.click();
  });
  await new Promise((resolve) => {
    addEventListener("popstate", resolve);
    history.back();
  });
  MessagePort.prototype.postMessage = postMessage;
  scheduler.postMessage(null);
}

// In the last day acme made 3 calls and globex 2. Three days ago acme made 4 more.
const ROWS = [..."aaagg", ..."AAAA"].map((letter, at) => ({
  id: `call-${at}`,
  timestamp: new Date(Date.now() - (letter === "A" ? 72 : 2) * 3_600_000).toISOString(),
  tenant: letter === "g" ? "globex" : "acme",
  model: "gpt-4o",
  input_tokens: 1000,
  output_tokens: 100,
  ttft_ms: 400,
  duration_ms: 2000,
}));

// Each of these is a whole journey over several pages.
test.slow();

test.beforeEach(({ post }) => post(ROWS));

test("a board is built in the editor, arranged by keyboard and by pointer, and saved", async ({ page, request }) => {
  await page.goto("/dashboards");
  await button(page, "New dashboard").click();
  await page.getByLabel("Name").fill("<b>Team</b>");
  await button(page, "Create").click();
  await button(page, "Build a panel").click();

  const editor = page.getByRole("dialog", { name: "New panel" });
  const preview = editor.getByRole("group", { name: "Preview" });
  await button(editor, "Add metric").click();
  await page.getByRole("option", { name: "Cost cost_usd", exact: true }).click();
  await expect(preview.getByRole("alert")).toContainText("different units");
  await expect(button(editor, "Apply")).toBeDisabled();
  await editor.getByRole("radio", { name: "Table" }).click();
  await button(editor, "Add dimension").click();
  await page.getByRole("option", { name: "Tenant tenant" }).click();
  await expect(preview.getByRole("row", { name: /^acme 3 / })).toBeVisible();
  await expect(page).toHaveTitle(/^Dashboard\b/);
  await expectAccessible(page);
  await button(editor, "Apply").click();

  await button(page, "Add panel").click();
  await editor.getByRole("radio", { name: "Single figure" }).click();
  await editor.getByLabel("Panel title").fill("Globex");
  await button(editor, "Filter").click();
  await page.getByRole("option", { name: "Tenant", exact: true }).click();
  await page.getByRole("option", { name: "globex 2" }).click();
  await page.keyboard.press("Escape");
  await expect(preview.getByRole("link", { name: "2", exact: true })).toBeVisible();
  await button(editor, "Apply").click();

  await button(page, "Add panel").click();
  await editor.getByRole("radio", { name: "JSON" }).click();
  await editor
    .getByLabel("Panel as JSON")
    .fill(JSON.stringify({ ...figure("Slow"), query: { metrics: ["ttft_p95"] } }));
  await expect(preview.getByRole("alert")).toContainText("Did you mean ttft_ms_p95?");
  await editor
    .getByLabel("Panel as JSON")
    .fill(JSON.stringify({ ...figure("Slow"), query: { metrics: ["ttft_ms_p95"] } }));
  await button(editor, "Apply").click();
  await expect(button(page, "Add panel")).toBeFocused();

  await button(page, "Move Slow").focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.getByText("Slow is now panel 2 of 3.")).toBeAttached();
  await expect(button(page, "Move Slow")).toBeFocused();
  await button(page, "Resize Slow").press("ArrowLeft");
  await button(page, "Move Globex").dragTo(button(page, "Move Attempts, Cost by tenant"));
  await expect(page.getByText("Globex is now panel 1 of 3.")).toBeAttached();
  const corner = await button(page, "Resize Globex").boundingBox();
  await page.mouse.move(corner.x + 12, corner.y + 12);
  await page.mouse.down();
  await page.mouse.move(corner.x + 12 + 100, corner.y + 12 + 74);
  await page.mouse.up();
  await expectAccessible(page);
  await save(page);

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Team</b>");
  expect((await stored(request, new URL(page.url()).pathname.split("/").at(-1))).panels).toMatchObject([
    { title: "Globex", width: 4, height: 3, query: { filters: { tenant: ["globex"] } } },
    { kind: "table", query: { metrics: ["requests", "cost_usd"], group_by: ["tenant"] } },
    { title: "Slow", width: 2 },
  ]);
});

test("a board opens with its defaults, and its address shares what is seen", async ({ page, request }) => {
  const defaults = { from: "now-7d", filters: { tenant: "acme" } };
  const { id } = await make(request, { title: "Defaults", defaults, panels: [figure("Calls")] });
  const calls = tile(page, "Calls").getByRole("link");
  await page.goto(`/dashboards/${id}`);
  await expect(calls).toHaveText("7");
  await page.goto(`/dashboards/${id}?tenant=globex`);
  await expect(calls).toHaveText("2");

  // No filter and the last 24 hours are what a URL says by saying nothing.
  await button(page, "Remove Tenant filter").click();
  await button(page, "Time range: Last 7 days").click();
  await button(page, "Last 24 hours").click();
  await expect(calls).toHaveText("5");
  await page.reload();
  await expect(calls).toHaveText("5");
  await button(page, "Reset").click();
  await expect(calls).toHaveText("7");
  await page.goBack();
  await expect(calls).toHaveText("5");
  await button(page, "Reset").evaluate(clickThenGoBackMidRender);
  await expect(calls).toHaveText("5");

  await button(page, "Make this the default").click();
  await expect(button(page, "Reset")).toBeHidden();
  await page.goto(`/dashboards/${id}`);
  await expect(calls).toHaveText("5");
});

test("a stale save keeps the work through a reload, and merges it; a deleted board's becomes a new one", async ({
  page,
  request,
}) => {
  page.on("dialog", (dialog) => dialog.accept());
  const { id } = await make(request, { title: "Shared", panels: [figure("First")] });
  await page.goto(`/dashboards/${id}`);
  await button(page, "Edit").click();
  await page.getByLabel("Dashboard title").fill("Mine");
  await request.post(`${API}/${id}/panels`, { data: figure("Theirs") });
  await button(page, "Save").click();
  await expect(page.getByText("Someone saved this dashboard while you were editing.")).toBeVisible();
  expect((await stored(request, id)).title).toBe("Shared");
  await page.reload();
  await expect(page.getByLabel("Dashboard title")).toHaveValue("Mine");
  await button(page, "Merge their changes").click();
  await save(page);
  expect(await stored(request, id)).toMatchObject({ title: "Mine", panels: [{ title: "First" }, { title: "Theirs" }] });

  await button(page, "Edit").click();
  await page.getByLabel("Dashboard title").fill("Rescued");
  await request.delete(`${API}/${id}`);
  await button(page, "Save").click();
  await button(page, "Save as a new dashboard").click();
  await expect(page.getByRole("heading", { name: "Rescued", exact: true })).toBeVisible();
  await expect(tile(page, "Theirs")).toBeVisible();
});

test("charts of other pages are added to a new board and to an existing one, with the page's filters", async ({
  page,
  request,
}) => {
  const dialog = page.getByRole("dialog", { name: "Add to dashboard" });
  await page.goto("/tenants/acme?from=now-7d");
  await button(tile(page, "Calls"), "Add to dashboard").click();
  await dialog.getByRole("radio", { name: "New dashboard" }).check();
  await dialog.getByLabel("Dashboard name").fill("Collected");
  await button(dialog, "Add panel").click();
  await button(dialog, "Done").click();

  await page.goto("/latency?tenant=globex");
  for (const name of ["Time to first token", "By hour and weekday", "TTFT against input size"]) {
    await button(page.getByRole("region", { name, exact: true }), "Add to dashboard").click();
    await dialog.getByRole("radio", { name: "Collected" }).check();
    await button(dialog, "Add panel").click();
    await (
      name.startsWith("TTFT") ? dialog.getByRole("link", { name: "Open dashboard" }) : button(dialog, "Done")
    ).click();
  }
  await expect(tile(page, "Calls").getByRole("link")).toHaveText("7");
  await expect(
    page.getByRole("table", { name: "TTFT p95 by hour and weekday" }).getByRole("row", { name: /400 ms/ }),
  ).toHaveCount(1);
  expect((await stored(request, new URL(page.url()).pathname.split("/").at(-1))).panels[1]).toMatchObject({
    kind: "time_series",
    query: { metrics: ["ttft_ms_p50", "ttft_ms_p95", "ttft_ms_p99"], filters: { tenant: ["globex"] } },
  });
});

test("a built-in board is duplicated, exported, deleted and imported again", async ({ page, request }) => {
  await page.goto("/dashboards/on-call");
  await expect(tile(page, "Attempts").getByRole("link")).toHaveText("5");
  await button(page, "Duplicate to edit").click();
  await button(page.getByRole("dialog"), "Duplicate").click();
  await expect(button(page, "Edit")).toBeVisible();
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("on-call-copy-dashboard.json");
  const file = fs.readFileSync(await download.path());
  await button(page, "Delete On call (copy)").click();
  await button(page, "Delete dashboard").click();

  await button(page, "Import").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Or paste its JSON").fill(String(file).replace('"failure_rate"', '"failures_rate"'));
  await button(dialog, "Import").click();
  await expect(dialog.getByRole("alert")).toContainText("dashboard.panels.1.query.metrics.0: unknown metric");
  await dialog.getByLabel("File").setInputFiles({ name: "board.json", mimeType: "application/json", buffer: file });
  await button(dialog, "Import").click();
  await expect(page.getByRole("heading", { name: "On call (copy)" })).toBeVisible();
  const imported = await stored(request, new URL(page.url()).pathname.split("/").at(-1));
  expect(titlesOf(imported)).toEqual(titlesOf(await stored(request, "on-call")));
});

test("a view is saved from the bar, found again, renamed and deleted", async ({ page }) => {
  const url = "/tenants?from=now-7d&tenant=acme&sort=-cost_usd";
  await page.goto(url);
  await expect(page.getByRole("table", { name: "Tenants" })).toBeVisible();
  await button(page, "Save view").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Weekly spend");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "See saved views" }).click();
  await expect(page.getByRole("link", { name: /^Weekly spend/ })).toContainText(
    "Tenants · Last 7 days · Tenant is acme",
  );
  await expect(page).toHaveTitle(/^Dashboards/);
  await expectAccessible(page);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("spend");
  await page.getByRole("option", { name: "Weekly spend Saved view" }).click();
  await expect(page).toHaveURL(url);

  await page.goto("/dashboards");
  await expect(page.getByRole("link", { name: /^Weekly spend/ })).not.toContainText("Visible to");
  await button(page, "Rename or share Weekly spend").click();
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill("Spend");
  await page.getByRole("checkbox", { name: /^Share with acme/ }).check();
  await button(page, "Save").click();
  await expect(page.getByRole("link", { name: /^Spend/ })).toContainText("Visible to acme");
  await button(page, "Delete Spend").click();
  await button(page, "Delete view").click();
  await expect(page.getByText("No saved views yet.")).toBeVisible();
});
