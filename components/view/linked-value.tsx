"use client";

import { Ellipsis } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { type DimensionWithPage, VALUE_LINKS } from "./addresses";
import { DimensionValue } from "./dimension-value";
import { useView } from "./use-view";

interface Props {
  dimension: DimensionWithPage;
  value: string;
  /** Whose user or session it is. */
  tenant?: string | null;
}

/** A link to a value's own page, with its usual menu beside it. */
export function LinkedValue({ dimension, value, tenant }: Props): ReactElement {
  const { href } = useView();
  return (
    <span className="flex items-center gap-1">
      <Link
        href={href(...VALUE_LINKS[dimension](value, tenant))}
        prefetch={false}
        title={value}
        className="min-w-6 truncate rounded-xs py-0.5 font-medium hover:text-accent-ink"
      >
        {value}
      </Link>
      <DimensionValue
        {...{ dimension, value }}
        className="relative grid size-6 shrink-0 place-items-center text-ink-muted hover:text-ink"
      >
        <Ellipsis aria-hidden className="size-3.5" />
        <span className="sr-only">Actions</span>
      </DimensionValue>
    </span>
  );
}
