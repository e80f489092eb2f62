"use client";

import type { ReactNode } from "react";
import { Panel } from "@/components/panels/panel";
import { DISTRIBUTION_INFO } from "@/lib/query/distribution-metrics";
import { formatCount, formatValue } from "@/lib/query/format-value";
import type { RowDistribution } from "@/lib/query/measures";
import type { ApiRow } from "@/lib/trace/present";
import { shareOf } from "../timing/time-axis";
import { type Rank, rankAmong } from "./rank-among";
import { PEER_HOURS, PEERS_EACH_SIDE, usePeers } from "./use-peers";

const RANKED: RowDistribution[] = ["ttft_ms", "itl_ms", "duration_ms", "input_tokens", "output_tokens"];
const FEWEST_PEERS = 10;

function RankLine({
  field,
  rank: { value, values, lower, median },
}: {
  field: RowDistribution;
  rank: Rank;
}): ReactNode {
  const { label, unit } = DISTRIBUTION_INFO[field];
  const end = Math.max(value, values.at(-1) ?? 0);
  const share = Math.floor((lower * 100) / values.length);
  return (
    <li className="grid grid-cols-2 items-center gap-x-4 border-t py-2 first:border-0 first:pt-0 @md:grid-cols-[7.5rem_1fr_10rem]">
      <div>
        <p className="text-xs text-ink-muted">{label}</p>
        <p className="font-medium tabular-nums">{formatValue(unit, value)}</p>
      </div>
      <div aria-hidden className="relative mx-1 h-4 @max-md:order-last @max-md:col-span-2 @max-md:mt-1">
        <span className="absolute inset-x-0 top-1/2 border-t" />
        {values.map((other, at) => (
          <span key={at} style={{ left: shareOf(other, end) }} className="absolute inset-y-0.5 w-px bg-ink-muted/35" />
        ))}
        <span
          style={{ left: shareOf(value, end) }}
          className="absolute top-1/2 size-2.5 -translate-1/2 rounded-full bg-accent ring-2 ring-surface"
        />
      </div>
      <div className="text-right text-xs leading-5 tabular-nums">
        <p>
          {values.length < FEWEST_PEERS ? "Too few to rank" : `${unit === "ms" ? "Slower" : "Larger"} than ${share}%`}
        </p>
        <p className="text-ink-muted">
          {formatCount(values.length, "peer")}
          {median !== null && `, median ${formatValue(unit, median)}`}
        </p>
      </div>
    </li>
  );
}

export function PeerRank({ row }: { row: ApiRow }): ReactNode {
  const fields = row.model === null ? [] : RANKED.filter((field) => rankAmong(row, [], field));
  const query = usePeers(row, fields.length > 0);
  if (fields.length === 0) return null;
  const peers = query.data ?? [];
  return (
    <Panel
      title="Among its peers"
      description={`A sample on the same model and route: the nearest ${PEERS_EACH_SIDE} attempts before it and after it, within ${PEER_HOURS} hours.`}
      queries={[query]}
      empty={peers.every(({ id }) => id === row.id) && "No other attempt used this model and route around that time."}
      minHeight={fields.length * 54}
      className="@container"
    >
      <ul>
        {fields.map((field) => {
          const rank = rankAmong(row, peers, field);
          return rank && <RankLine key={field} field={field} rank={rank} />;
        })}
      </ul>
    </Panel>
  );
}
