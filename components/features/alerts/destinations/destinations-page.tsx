"use client";

import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { Panel } from "@/components/panels/panel";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { RowList } from "../row";
import { useDestinations, useRules, useWatchers } from "../use-alerts";
import { DestinationForm } from "./destination-form";
import { DestinationRow } from "./destination-row";

export function DestinationsPage(): ReactElement {
  const query = useDestinations();
  const rules = useRules();
  const watchers = useWatchers();
  const destinations = query.data?.destinations ?? [];
  const usesOf = (id: string): number => watchers.filter((rule) => rule.destination_ids.includes(id)).length;
  return (
    <Panel
      title="Destinations"
      description="Where alerts are sent. Anyone who writes a rule can pick one by name; only admins see URLs and secrets."
      actions={
        <FormDialog
          title="New destination"
          description="Redirects are not followed, and link-local addresses are refused."
          trigger={
            <Button variant="primary">
              <Plus aria-hidden />
              New destination
            </Button>
          }
        >
          {(close) => <DestinationForm onDone={close} />}
        </FormDialog>
      }
      flush
      minHeight={56}
      queries={[query, rules]}
      empty={
        destinations.length === 0 && "No destinations yet. Add a Slack channel or a webhook, then pick it in a rule."
      }
    >
      <RowList label="Destinations">
        {destinations.map((destination) => (
          <DestinationRow key={destination.id} destination={destination} rules={usesOf(destination.id)} />
        ))}
      </RowList>
    </Panel>
  );
}
