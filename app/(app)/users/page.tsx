import type { Metadata } from "next";
import type { ReactElement } from "react";
import { UsersPage } from "@/components/features/users/users-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Users" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read");
  return <UsersPage />;
}
