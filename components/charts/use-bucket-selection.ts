import { type HTMLAttributes, type KeyboardEvent, type PointerEvent, useEffect, useState } from "react";
import { type Bucket, bucketAt, middleOf } from "./buckets";
import { setCrosshair } from "./crosshair";

interface Selection {
  anchor: number;
  head: number;
  /** The drag has ended, and its menu is open. */
  done: boolean;
}

interface BucketSelection {
  /** The position of the bucket that this chart's own pointer or keyboard is on. */
  pointed: number | null;
  selected: { first: Bucket; last: Bucket; done: boolean } | null;
  clear(): void;
  handlers: HTMLAttributes<HTMLElement>;
}

/** Pointing at a bucket and selecting a run of them, by mouse, touch or keyboard. */
export function useBucketSelection(buckets: Bucket[], isSelectable: boolean): BucketSelection {
  const [pointed, setPointed] = useState<number | null>(null);
  const [selection, setSelection] = useState<Selection | null>(null);
  const final = buckets.length - 1;
  useEffect(() => () => setCrosshair(null), []);

  function point(at: number | null): void {
    const bucket = at === null ? undefined : buckets[at];
    setPointed(at);
    setCrosshair(bucket ? middleOf(bucket) : null);
  }

  function under(event: PointerEvent): number {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const [from, to] = [buckets[0]?.start ?? 0, buckets[final]?.end ?? 1];
    const time = from + ((event.clientX - left) / width) * (to - from);
    return bucketAt(buckets, Math.min(Math.max(time, from), to - 1));
  }

  function leave(): void {
    point(null);
    setSelection((current) => (current?.done ? current : null));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = pointed ?? final;
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: final };
    const target = moves[event.key];
    if (target !== undefined) {
      const head = Math.min(Math.max(target, 0), final);
      point(head);
      setSelection(event.shiftKey ? { anchor: selection?.anchor ?? at, head, done: false } : null);
    } else if (event.key === "Enter") setSelection({ anchor: selection?.anchor ?? at, head: at, done: true });
    else if (event.key === "Escape") leave();
    else return;
    event.preventDefault();
  }

  const handlers: HTMLAttributes<HTMLElement> = {
    onKeyDown,
    onFocus: (event) => event.currentTarget.matches(":focus-visible") && point(pointed ?? final),
    onBlur: leave,
    onPointerCancel: leave,
    // A finger leaves as it lifts, and the reading that it asked for must stay.
    onPointerLeave: (event) => event.pointerType !== "touch" && leave(),
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const at = under(event);
      point(at);
      setSelection({ anchor: at, head: at, done: false });
    },
    onPointerMove(event) {
      const head = under(event);
      point(head);
      if (event.buttons === 1 && selection && !selection.done) setSelection({ ...selection, head });
    },
    onPointerUp(event) {
      if (!selection) return;
      const tapped = event.pointerType === "touch" && selection.anchor === selection.head;
      setSelection(tapped ? null : { ...selection, done: true });
    },
  };

  const first = selection && buckets[Math.min(selection.anchor, selection.head)];
  const last = selection && buckets[Math.max(selection.anchor, selection.head)];
  const selected = isSelectable && selection && first && last ? { first, last, done: selection.done } : null;
  return { pointed, selected, clear: () => setSelection(null), handlers };
}
