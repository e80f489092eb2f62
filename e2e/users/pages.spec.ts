import type { Page } from "@playwright/test";
import { expectTable, expectTiles, group, panel, settled } from "../pages/read-page";
import { DAY, sent } from "../requests/rows";
import { expect, expectAccessible, test } from "../support/test";

const ADA = "ada/<b>";
const CHAT = { tenant: "acme", user_id: ADA, session_id: "chat/7", model: "m", duration_ms: 1000 };
const MINUTE = 60_000;

const ROWS = [
  sent(0, { ...CHAT, id: "ask", trace_id: "task", http_status: 429 }),
  sent(3000, { ...CHAT, id: "ask", trace_id: "task", retry_count: 1, cost_usd: 2 }),
  sent(4000, { ...CHAT, id: "look", trace_id: "task", kind: "tool", name: "search" }),
  sent(5000 + 3 * MINUTE, { ...CHAT, id: "thanks", cost_usd: 1 }),
  sent(60 * MINUTE, { ...CHAT, id: "later", session_id: "chat-8", cost_usd: 4 }),
  sent(0, { ...CHAT, id: "namesake", tenant: "birch", cost_usd: 0.5 }),
  ...[1, 2].map((n) =>
    sent(n, { ...CHAT, id: `bob-${n}`, user_id: "bob", session_id: "b", cost_usd: 1, http_status: 500 }),
  ),
  sent(0, { id: "nobody", tenant: "cedar", model: "m", cost_usd: 100 }),
];

async function expectUsable(page: Page) {
  await settled(page);
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.setViewportSize({ width: 1440, height: 900 });
}

test.beforeEach(({ post }) => post(ROWS));

test("the top users lead to a user's sessions, a session's timeline and a request, and back", async ({ page }) => {
  await page.goto(`/users?${DAY}`);
  await expect(panel(page, "Users").getByRole("list", { name: "Legend" })).toHaveText("Users2");
  await expect(panel(page, "Sessions").getByRole("list", { name: "Legend" })).toHaveText("Sessions3");
  const top = panel(page, "Top users");
  await expectTable(top, [
    [/^ada/, "acme", "$7.00", "3", "0", "0%"],
    [/^bob/, "acme", "$2.00", "2", "2", "100%"],
    [/^ada/, "birch", "$0.50", "1", "0", "0%"],
  ]);
  await expectUsable(page);
  await top.getByRole("button", { name: "Failed calls" }).click();
  await expect(top.locator("tbody tr").first()).toContainText("bob");

  await top.getByRole("row", { name: "acme" }).getByRole("link", { name: ADA }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(ADA);
  await expectTiles(page, { Cost: "$7.00", Sessions: "2", Calls: "3" });
  await expectUsable(page);
  await page.getByRole("button", { name: "Erase this user…" }).click();
  await expect(page.getByRole("dialog").getByLabel("User id")).toHaveValue(ADA);
  await page.keyboard.press("Escape");

  await panel(page, "Sessions").getByRole("link", { name: "chat/7" }).click();
  const timeline = panel(page, "Timeline");
  await expect(timeline.getByRole("link")).toHaveText([
    /^Run task5\.00 s\$2\.00$/,
    /12:00:00mRate limited/,
    /12:00:03mretry 1 after 2\.00 s1\.00 s\$2\.00$/,
    /12:00:04search1\.00 s/,
    /12:03:05m1\.00 s\$1\.00$/,
  ]);
  await expect(timeline).toContainText("3.0 min later");
  await expect(group(page, "Facts")).toContainText("Cost$3.00Calls2Failed calls0");
  await expect(timeline.getByRole("link", { name: "Run task" })).toHaveAttribute("href", /^\/runs\/task\?/);
  await expectUsable(page);

  await timeline.getByRole("link", { name: "retry 1" }).click();
  await expect(page).toHaveURL(/\/requests\/ask\?.*row=1/);
  await expect(page.getByRole("link", { name: "chat/7" })).toHaveAttribute(
    "href",
    /^\/sessions\/chat%2F7\?.*tenant=acme/,
  );
  await page.getByRole("link", { name: ADA }).click();
  await expectTiles(page, { Cost: "$7.00" });
  await page.getByRole("link", { name: "All users" }).click();
  await expect(page).toHaveURL(`/users?${DAY}`);
});

test("the bar filters by user, and a view with no users says how to send them", async ({ page }) => {
  await page.goto(`/users?${DAY}&top=sessions`);
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("option", { name: "User", exact: true }).click();
  await page.getByRole("option", { name: /^bob/ }).click();
  await page.keyboard.press("Escape");
  await expectTable(panel(page, "Top sessions"), [[/^b/, "acme", "$2.00", "2", "2", "100%"]]);

  await page.goto(`/users?${DAY}&tenant=cedar`);
  await expect(panel(page, "No call in this view names its user or session")).toContainText('"user_id": "u-7"');
  await page.goto("/sessions/missing");
  await expect(panel(page, "Timeline")).toContainText("No call or tool has this session_id");
});
