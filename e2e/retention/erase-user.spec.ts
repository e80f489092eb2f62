import { panel } from "../pages/read-page";
import { expect, expectAccessible, test } from "../support/test";

test("an admin erases one tenant's user, and not a namesake", async ({ page, post, request }) => {
  await post(["north", "north", "south"].map((tenant) => ({ tenant, model: "own", cost_usd: 1, user_id: "42" })));
  const dialog = page.getByRole("dialog");
  const erase = dialog.getByRole("button", { name: "Erase this user" });
  await page.goto("/settings/data");

  await page.getByRole("button", { name: "Erase a user" }).click();
  await dialog.getByLabel("User id").fill("42 ");
  await expect(dialog.getByRole("status")).toContainText("This id is in “north” (2 rows) and “south” (1 row).");
  await dialog.getByLabel("Tenant", { exact: true }).fill("north");
  await expect(dialog.getByRole("status")).toContainText("This erases 2 rows ($2.00 of spend)");
  await expect(erase).toBeDisabled();
  await dialog.getByLabel("Type the id again").fill("42");
  await expectAccessible(page);
  await erase.click();
  await expect(panel(page, "Erased tenants and users").getByRole("listitem")).toHaveText(
    /^A user of north2 rows.*Erased$/,
    { timeout: 60_000 },
  );
  expect((await (await request.get("/api/v1/traces")).json()).rows).toMatchObject([{ tenant: "south", user_id: "42" }]);
});
