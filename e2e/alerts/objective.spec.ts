import { HOUR, MINUTE } from "@/lib/base/time-range";
import { expect, expectAccessible, test } from "../support/test";

test("a burning objective fires among the other alerts, and can be silenced there", async ({ page, post }) => {
  const calls = (ago: number, status: string) =>
    Array.from({ length: 60 }, (_, at) => ({ timestamp: Date.now() - ago - at, model: "m", status }));
  await post([...calls(2 * HOUR, "ok"), ...calls(MINUTE, "ok"), ...calls(MINUTE, "error")]);
  const data = { name: "Chat works", good: {}, target: 0.99 };
  const { id } = await (await page.request.post("/api/v1/objectives", { data })).json();

  await page.goto("/alerts");
  const firing = page.getByRole("list", { name: "Firing alerts" });
  await expect(firing).toContainText("60 of 120 calls went bad in the last hour", { timeout: 20_000 });
  const listed = page.getByRole("list", { name: "Objectives" });
  await expect(listed).toContainText("Chat worksFiring99% of calls should succeed, over 28 days");
  await expect(listed.getByRole("link")).toHaveAttribute("href", `/objectives/${id}`);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Silence Chat works" }).click();
  await expect(page.getByRole("dialog").getByLabel("Rule")).toHaveValue(id);
  await page.getByRole("dialog").getByRole("button", { name: "Silence", exact: true }).click();
  await expect(firing).toContainText("Silenced until");
});
