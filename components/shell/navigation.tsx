"use client";

import { clsx } from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useId } from "react";
import { GROUP_LABEL } from "@/components/ui/styles";
import { usePageGroups } from "@/components/view/pages";
import { useView } from "@/components/view/use-view";

/** In a low window the list scrolls. `scrollIntoView` would also move the place from which Tab starts. */
function reveal(link: HTMLElement | null): void {
  const list = link?.closest("nav");
  if (!link || !list) return;
  list.scrollTop = Math.max(list.scrollTop, link.offsetTop + link.offsetHeight - list.clientHeight);
}

/** Two columns in a phone's menu, and one beside the page otherwise. */
export function Navigation({ className }: { className: string }): ReactNode {
  const { href } = useView();
  const id = useId();
  const groups = usePageGroups();
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav
      aria-label="Pages"
      className={`${className} relative grid content-start gap-3 [scrollbar-width:thin] max-md:w-full max-md:grid-cols-2 max-md:border-t max-md:pt-2 md:grow md:gap-[clamp(0.25rem,5vh_-_2rem,0.75rem)] md:overflow-y-auto`}
    >
      {groups.map(({ label, pages, isPlain }, at) => (
        <div
          key={label}
          className={clsx(isPlain && "md:border-t md:pt-1")}
          role="group"
          aria-labelledby={`${id}-${at}`}
        >
          <p
            id={`${id}-${at}`}
            className={clsx(GROUP_LABEL, isPlain ? "md:sr-only" : "md:leading-[clamp(1rem,5vh_-_1.25rem,1.375rem)]")}
          >
            {label}
          </p>
          {pages.map(({ path, label, icon: Icon, params }) => (
            <Link
              key={path}
              href={href(path, { params })}
              ref={path === section ? reveal : undefined}
              prefetch={false}
              aria-current={path === section ? "page" : undefined}
              className="group flex h-10 items-center gap-2.5 rounded-md px-2 font-medium text-ink-soft -outline-offset-2 hover:bg-subtle hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink md:h-[clamp(1.5rem,5vh_-_0.75rem,1.75rem)]"
            >
              <Icon
                aria-hidden
                strokeWidth={1.75}
                className="size-4 text-ink-muted group-aria-[current]:text-accent-ink"
              />
              {label}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}
