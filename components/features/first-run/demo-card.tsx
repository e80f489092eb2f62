"use client";

import { useMutation } from "@tanstack/react-query";
import { FlaskConical, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/data/api";
import { useStatus } from "@/components/data/use-status";
import { Button } from "@/components/ui/button";
import { CARD } from "@/components/ui/styles";
import { FIRST_LOAD } from "./use-first-run";

export function DemoCard({ onLoaded }: { onLoaded?(): void }): ReactNode {
  const { refetch } = useStatus();
  const { mutate, isPending, error } = useMutation({
    mutationKey: FIRST_LOAD,
    mutationFn: () => api("POST /api/v1/demo"),
    async onSuccess() {
      await refetch();
      onLoaded?.();
    },
  });
  return (
    <section className={`${CARD} flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3`}>
      <div className="flex-1 basis-64">
        <h2 className="font-medium">Just looking?</h2>
        <p className="text-ink-muted">
          Explore two simulated weeks with a few incidents hidden in them. One click removes them.
        </p>
      </div>
      <Button variant="primary" disabled={isPending} onClick={() => mutate()}>
        {isPending ? <LoaderCircle aria-hidden className="animate-spin" /> : <FlaskConical aria-hidden />}
        {isPending ? "Simulating two weeks…" : "Load demo data"}
      </Button>
      {error && (
        <p role="alert" className="w-full text-bad">
          {error.message}
        </p>
      )}
    </section>
  );
}
