"use client";

import { type ReactElement, useState } from "react";
import type { Read } from "@/components/data/use-read";
import { Panel } from "@/components/panels/panel";
import { formatTime } from "@/components/ui/format-time";
import { Segmented } from "@/components/ui/segmented";
import { useView } from "@/components/view/use-view";
import type { Coverage, CoverageWindow, IngestHealth } from "@/lib/features/ingest-health/schemas";
import { csvLine } from "@/lib/ingest/sources/csv-cell";
import { FIRST_SERVICES, ListFooter } from "./list-footer";
import { ServiceGaps } from "./service-gaps";

interface Props {
  health: Read<IngestHealth>;
  window: CoverageWindow;
  onWindow(window: CoverageWindow): void;
}

const TITLE = "Fields left out";
export const WINDOWS: CoverageWindow[] = ["1h", "24h", "7d", "30d"];
const OPTIONS = WINDOWS.map((value) => ({ value, label: value }));
const CSV_KEYS = ["field", "missing", "expected", "sampled", "consequence", "fix"] as const;

function toCsv({ services }: Coverage): string {
  const rows = services.flatMap(({ service, gaps }) =>
    gaps.map((gap) => [service, ...CSV_KEYS.map((key) => gap[key])]),
  );
  return [["service", ...CSV_KEYS], ...rows].map(csvLine).join("");
}

export function CoveragePanel({ health, window, onWindow }: Props): ReactElement {
  const { timezone } = useView();
  const [shown, setShown] = useState(FIRST_SERVICES);
  const coverage = health.data?.coverage;
  return (
    <Panel
      title={TITLE}
      description={coverage && `The share of attempts without each, since ${formatTime(coverage.from, timezone)}.`}
      actions={<Segmented label="Window" value={window} options={OPTIONS} onChange={onWindow} />}
      queries={[health]}
      empty={coverage?.services.length === 0 && (coverage.note ?? "No model calls have arrived in this window.")}
      minHeight={72}
      flush
    >
      {coverage && (
        <>
          {coverage.services.slice(0, shown).map((one) => (
            <ServiceGaps
              key={JSON.stringify(one.service)}
              coverage={one}
              range={coverage}
              startsOpen={coverage.services.length === 1}
            />
          ))}
          <p className="border-t px-4 py-2.5 text-xs text-ink-muted">
            Only attempts that should have a field are counted. Headers and request ids are checked in a sample, the
            newest {coverage.sample_rows.toLocaleString("en-US")} rows. {coverage.note}
          </p>
          <ListFooter
            name={TITLE}
            csv={() => toCsv(coverage)}
            hiddenServices={coverage.services.length - shown}
            onShowAll={() => setShown(Infinity)}
          />
        </>
      )}
    </Panel>
  );
}
