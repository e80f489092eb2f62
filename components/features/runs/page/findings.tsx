import { DatabaseZap, type LucideIcon, Repeat, TrendingUp } from "lucide-react";
import type { ReactElement } from "react";
import { Panel } from "@/components/panels/panel";
import { Button } from "@/components/ui/button";
import { rowKey } from "@/components/view/addresses";
import type { RunFinding } from "@/lib/features/runs/detail/schemas";

const ICONS: Record<RunFinding["kind"], LucideIcon> = {
  context_grew: TrendingUp,
  cache_broke: DatabaseZap,
  tool_looped: Repeat,
};

interface Props {
  findings: RunFinding[];
  onShow(row: RunFinding["row"]): void;
}

export function Findings({ findings, onShow }: Props): ReactElement {
  return (
    <Panel title="Findings" flush minHeight={0}>
      {findings.length === 0 ? (
        <p className="px-4 pb-3.5 text-ink-muted">
          None. These rows show no swollen context, broken cache or looping tool.
        </p>
      ) : (
        <ul>
          {findings.map(({ kind, sentence, evidence, row }) => {
            const Icon = ICONS[kind];
            return (
              <li key={`${kind} ${rowKey(row)}`} className="flex items-start gap-2.5 border-t px-4 py-3">
                <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-warn" />
                <div className="flex min-w-0 flex-1 flex-wrap items-start justify-between gap-x-4 gap-y-2">
                  <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
                    <p className="font-medium">{sentence}</p>
                    <p className="mt-0.5 text-ink-soft">{evidence.join(" ")}</p>
                  </div>
                  <Button size="sm" onClick={() => onShow(row)}>
                    Show the row
                  </Button>
                </div>
              </li>
            );
          })}
        </ul>
      )}
    </Panel>
  );
}
