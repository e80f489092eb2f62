import { clsx } from "clsx";
import { ArrowLeft } from "lucide-react";
import Link from "next/link";
import type { ReactElement, ReactNode } from "react";

interface Props {
  href: string;
  className?: string;
  children: ReactNode;
}

/** Leads from one thing's page to the list that it is in. */
export function BackLink({ href, className, children }: Props): ReactElement {
  return (
    <Link
      href={href}
      prefetch={false}
      className={clsx("inline-flex items-center gap-1 rounded-sm text-xs text-ink-muted hover:text-ink", className)}
    >
      <ArrowLeft aria-hidden className="size-3.5" />
      {children}
    </Link>
  );
}
