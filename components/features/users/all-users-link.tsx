"use client";

import type { ReactElement } from "react";
import { BackLink } from "@/components/ui/back-link";
import { useViewSource } from "@/components/view/use-view";
import { writeView } from "@/components/view/view-state";

/** The links that lead down to a user and a session add these. */
const DRILLED = ["tenant", "user_id", "session_id"];

export function AllUsersLink(): ReactElement {
  const { state } = useViewSource();
  const filters = Object.fromEntries(Object.entries(state.filters).filter(([field]) => !DRILLED.includes(field)));
  return (
    <BackLink href={`/users${writeView({ ...state, filters })}`} className="mb-1">
      All users
    </BackLink>
  );
}
