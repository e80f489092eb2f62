"use client";

import clsx from "clsx";
import { ArrowUpRight, Copy, List, ListFilter, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { copyText } from "@/components/ui/copy-text";
import { Menu, MenuItem, MenuLink } from "@/components/ui/menu";
import { valueText } from "@/lib/query/filter-labels";
import { type Dimension, dimensionLabel, type DimensionValue as Value } from "@/lib/trace/dimensions";
import { hasPage, VALUE_LINKS } from "./addresses";
import { useView } from "./use-view";

interface Props {
  dimension: Dimension;
  value: Value | undefined;
  /** Shown in place of the value's text. */
  children?: ReactNode;
  className?: string;
}

function Actions({ dimension, value }: { dimension: Dimension; value: Value }): ReactNode {
  const { addFilter, href } = useView();
  return (
    <>
      <MenuItem icon={ListFilter} onSelect={() => addFilter(dimension, value)}>
        Filter to this
      </MenuItem>
      <MenuItem icon={Minus} onSelect={() => addFilter(dimension, value, "exclude")}>
        Exclude
      </MenuItem>
      <MenuLink icon={List} href={href("/requests", { filters: { [dimension]: value } })}>
        View requests
      </MenuLink>
      {hasPage(dimension) && value !== null && (
        <MenuLink icon={ArrowUpRight} href={href(...VALUE_LINKS[dimension](String(value)))}>
          Open {dimensionLabel(dimension).toLowerCase()}
        </MenuLink>
      )}
      {value !== null && (
        <MenuItem icon={Copy} onSelect={() => void copyText(String(value))}>
          Copy
        </MenuItem>
      )}
    </>
  );
}

/** A dimension's value as text, with what can be done with it one click away. */
export function DimensionValue({ dimension, value = null, children, className }: Props): ReactNode {
  const text = valueText(value);
  return (
    <Menu
      heading={`${dimensionLabel(dimension)}: ${text}`}
      trigger={
        <button
          type="button"
          title={text}
          className={clsx(
            "max-w-full min-w-6 truncate rounded-sm py-0.5 text-left align-middle normal-nums decoration-line-strong underline-offset-4 hover:underline data-[state=open]:underline",
            value === null && "text-ink-muted",
            className,
          )}
        >
          {children ?? text}
        </button>
      }
    >
      <Actions dimension={dimension} value={value} />
    </Menu>
  );
}
