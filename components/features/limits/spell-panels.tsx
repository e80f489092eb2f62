"use client";

import { clsx } from "clsx";
import { type ReactElement, useState } from "react";
import { valueColor } from "@/components/charts/series-colors";
import { Swatch } from "@/components/charts/swatch";
import { Panel } from "@/components/panels/panel";
import { formatRange } from "@/components/ui/format-time";
import { useScoped } from "@/components/view/use-scoped";
import { useView } from "@/components/view/use-view";
import type { Spell } from "@/lib/features/advice/schemas";
import { FEWEST_REFUSALS, SPELL_DIMENSIONS } from "@/lib/features/advice/spells";
import { formatValue } from "@/lib/query/format-value";
import { LIMIT_ADVICE } from "@/lib/trace/limits/advice";
import { SpellUse } from "./spell-use";

const spellKey = (spell: Spell): string => JSON.stringify([spell.from, ...SPELL_DIMENSIONS.map((key) => spell[key])]);

function SpellButton({ spell, isChosen, onClick }: { spell: Spell; isChosen: boolean; onClick(): void }): ReactElement {
  const { timezone } = useView();
  const { from, to, rate_limited, limit_class, provider, provider_account, model } = spell;
  const where = [provider_account ?? provider, model].filter(Boolean).join(" · ");
  return (
    <button
      type="button"
      aria-pressed={isChosen}
      onClick={onClick}
      className={clsx(
        "grid w-full cursor-pointer grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-0.5 rounded-md px-2 py-2 text-left",
        isChosen ? "bg-accent-wash" : "hover:bg-subtle",
      )}
    >
      <span className={clsx("truncate font-medium", isChosen && "text-accent-ink")}>
        {formatRange(Date.parse(from), Date.parse(to), timezone)}
      </span>
      <span className="text-right tabular-nums">
        {formatValue("count", rate_limited)} <span className="text-xs text-ink-soft">refused</span>
      </span>
      <span title={where} className="truncate text-xs text-ink-soft">
        {where}
      </span>
      <span className="flex items-center justify-end gap-1.5 text-xs text-ink-soft">
        <Swatch color={valueColor("limit_class", limit_class)} />
        {LIMIT_ADVICE[limit_class].label}
      </span>
    </button>
  );
}

export function SpellPanels(): ReactElement {
  const query = useScoped("GET /api/v1/advice/spells");
  const [key, setKey] = useState<string>();
  const spells = query.data?.rows ?? [];
  const chosen = spells.find((spell) => spellKey(spell) === key) ?? spells[0];
  return (
    <div className="grid gap-3 xl:grid-cols-3">
      <Panel
        title="Worst spells"
        description="Runs of 429s against one limit."
        className={chosen ? undefined : "xl:col-span-3"}
        flush
        queries={[query]}
        empty={!chosen && `No token, request or concurrency limit refused ${FEWEST_REFUSALS} attempts close together.`}
      >
        <ul className="space-y-0.5 px-2 pb-2">
          {spells.map((spell) => (
            <li key={spellKey(spell)}>
              <SpellButton spell={spell} isChosen={spell === chosen} onClick={() => setKey(spellKey(spell))} />
            </li>
          ))}
        </ul>
      </Panel>
      {chosen && <SpellUse spell={chosen} className="xl:col-span-2" />}
    </div>
  );
}
