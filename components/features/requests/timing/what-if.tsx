"use client";

import clsx from "clsx";
import { type ReactNode, useId, useState } from "react";
import { Panel } from "@/components/panels/panel";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/segmented";
import { INPUT } from "@/components/ui/styles";
import type { ApiRow } from "@/lib/trace/present";
import { fillInputs } from "@/lib/trace/timing/fill-inputs";
import { ModelResult } from "./model-result";
import { type NumberInput, readInput, readInputs, type TypedInputs, typeInputs } from "./read-inputs";

const FIELDS: [NumberInput, string][] = [
  ["queueMs", "Queue wait, ms"],
  ["prefillMs", "Prefill, ms"],
  ["outputTokens", "Output tokens"],
  ["gapMs", "Between tokens, ms"],
  ["timeoutMs", "Timeout, ms"],
];
const DELIVERIES = [
  { value: "streamed", label: "Streamed" },
  { value: "whole", label: "Whole" },
];
const SOURCE_NOTES = { measured: "From this attempt", derived: "Derived", assumed: "Not measured" };

export function WhatIf({ row }: { row: ApiRow }): ReactNode {
  const id = useId();
  const { inputs: filled, sources } = fillInputs(row);
  const [edits, setEdits] = useState<Partial<TypedInputs>>({});
  const original = typeInputs(filled);
  const typed = { ...original, ...edits };
  const inputs = readInputs(typed);
  const isInvalid = (name: NumberInput): boolean => readInput(name, typed[name]) === undefined;

  function note(name: keyof TypedInputs): ReactNode {
    let [text, tone] = [SOURCE_NOTES[sources[name]], sources[name] === "assumed" ? "text-warn" : "text-ink-muted"];
    if (typed[name] !== original[name]) [text, tone] = ["Changed", "text-accent-ink"];
    if (name !== "streaming" && isInvalid(name))
      [text, tone] = [`A ${name === "outputTokens" ? "whole " : ""}number, 0 to 1e12`, "text-bad"];
    return (
      <p id={`${id}-${name}`} className={clsx("mt-1 text-[11px] leading-4", tone)}>
        {text}
      </p>
    );
  }

  return (
    <Panel
      title="What if"
      description="Tokens come at an even pace here, so it can differ from what happened. An input that was not measured holds a guess."
      className="@container"
      actions={
        <>
          {Object.keys(edits).length > 0 && (
            <Button variant="ghost" size="sm" className="-my-1" onClick={() => setEdits({})}>
              Reset
            </Button>
          )}
          <Badge tone="accent">A model</Badge>
        </>
      }
    >
      <div className="mb-3 grid grid-cols-2 gap-3 border-b pb-3 @md:grid-cols-3">
        {FIELDS.map(([name, label]) => (
          <div key={name}>
            <label className="text-xs text-ink-soft">
              {label}
              <input
                inputMode="decimal"
                value={typed[name]}
                placeholder={name === "timeoutMs" ? "None" : undefined}
                aria-invalid={isInvalid(name)}
                aria-describedby={`${id}-${name}`}
                onChange={({ target }) => setEdits({ ...edits, [name]: target.value })}
                className={clsx(INPUT, "mt-1 tabular-nums aria-invalid:border-bad")}
              />
            </label>
            {note(name)}
          </div>
        ))}
        <div>
          <span className="text-xs text-ink-soft">Delivery</span>
          <div className="mt-1 flex h-8 items-center">
            <Segmented
              label="Delivery"
              value={typed.streaming ? "streamed" : "whole"}
              options={DELIVERIES}
              onChange={(value) => setEdits({ ...edits, streaming: value === "streamed" })}
            />
          </div>
          {note("streaming")}
        </div>
      </div>
      {inputs ? (
        <ModelResult inputs={inputs} />
      ) : (
        <p className="py-12 text-center text-ink-muted">Correct the marked input to see the result.</p>
      )}
    </Panel>
  );
}
