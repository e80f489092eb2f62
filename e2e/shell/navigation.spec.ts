import type { Locator, Page } from "@playwright/test";
import { ADMIN_KEY, bearer, makeKey } from "../keys/support";
import { expect, expectAccessible, test } from "../support/test";

test.use({ productOptions: { env: { TOKENSCOPE_API_KEY: ADMIN_KEY } }, viewport: { width: 1280, height: 720 } });

const GROUPS = {
  Watch: ["Overview", "Latency", "Limits", "Dashboards", "Objectives", "Alerts"],
  Investigate: ["Diagnose", "Requests", "Runs", "Prompts", "Incidents"],
  Money: ["Cost", "Tenants", "Users", "Statements"],
  "Set up": ["Connect", "Settings"],
};

async function open(page: Page, key: string) {
  await page.setExtraHTTPHeaders(bearer(key));
  await page.goto("/requests?tenant=acme");
  await expect(page.getByText("No traces have arrived yet.")).toBeVisible();
  return page.getByRole("navigation", { name: "Pages" });
}

async function expectGroups(list: Locator, role: "link" | "option", groups: Record<string, string[]>) {
  await expect(list.getByRole("group")).toHaveCount(Object.keys(groups).length);
  for (const [name, pages] of Object.entries(groups)) {
    const items = list.getByRole("group", { name, exact: true }).getByRole(role);
    await expect(items).toHaveText(pages.map((label) => new RegExp(`^${label}`)));
  }
}

test("the sidebar fits a small window, and the command menu has the same groups", async ({ page }) => {
  const navigation = await open(page, ADMIN_KEY);
  await expectGroups(navigation, "link", GROUPS);
  await expect(navigation.getByRole("link", { name: "Settings" })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("button", { name: "Sign out" })).toBeInViewport({ ratio: 1 });

  await page.keyboard.press("ControlOrMeta+k");
  await expectGroups(page.getByRole("listbox"), "option", GROUPS);
  await page.keyboard.type("d");
  await expectGroups(page.getByRole("listbox"), "option", { Watch: ["Dashboards"], Investigate: ["Diagnose"] });
  await page.keyboard.type("i");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/diagnose\?/);
});

test("a group with nothing that the caller may open is hidden", async ({ page, product }) => {
  const navigation = await open(page, (await makeKey(product.url, "read", "acme")).key);
  await expectGroups(navigation, "link", {
    Watch: ["Overview", "Latency", "Limits", "Dashboards"],
    Investigate: ["Diagnose", "Requests", "Runs", "Prompts"],
    Money: GROUPS.Money,
  });
});

test("on a phone the groups are in a menu, which Escape or a link closes", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const navigation = await open(page, ADMIN_KEY);
  const menu = page.getByRole("button", { name: "Menu" });
  await expect(navigation).toBeHidden();
  await menu.click();
  await expectGroups(navigation, "link", GROUPS);
  await expect(page.getByRole("button", { name: "Sign out" })).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  await expect(navigation).toBeHidden();
  await expect(menu).toBeFocused();
  await menu.click();
  await navigation.getByRole("link", { name: "Tenants" }).click();
  await expect(page).toHaveURL("/tenants?tenant=acme");
  await expect(navigation).toBeHidden();
});
