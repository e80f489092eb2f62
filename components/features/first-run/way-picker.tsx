"use client";

import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import { WAYS } from "./ways/all";
import type { Way } from "./ways/way";

export function WayPicker({ way, onChange }: { way: Way; onChange(way: Way): void }): ReactNode {
  return (
    <>
      <RadioGroup.Root
        aria-label="What you use"
        value={way.label}
        onValueChange={(chosen) => onChange(WAYS.find(({ label }) => label === chosen)!)}
        className="grid grid-cols-2 gap-1.5 sm:grid-cols-[repeat(auto-fill,minmax(8rem,1fr))]"
      >
        {WAYS.map(({ label }) => (
          <RadioGroup.Item
            key={label}
            value={label}
            className="h-9 rounded-lg border bg-surface px-2 font-medium whitespace-nowrap text-ink-soft hover:border-line-strong hover:text-ink data-[state=checked]:border-accent data-[state=checked]:bg-accent-wash data-[state=checked]:text-accent-ink"
          >
            {label}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <p className="text-ink-muted">
        {way.summary} More is in <code className="font-mono text-xs whitespace-nowrap">docs/send/{way.manual}</code>.
      </p>
    </>
  );
}
