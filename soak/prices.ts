import { LEDGER_MODELS, type LedgerRow } from "@/e2e/support/ledger-rows";
import type { Repricing } from "@/lib/features/prices/schemas";
import type { Site } from "./site";

const [FIXED_MODEL, REPRICED_MODEL] = LEDGER_MODELS;
const FIXED_RATE = 7;

/** Sets the prices of the ledger's models, and works out for itself what each row must cost. */
export class Prices {
  private rate = 0;

  constructor(private readonly site: Pick<Site, "ask">) {}

  async start(): Promise<void> {
    await this.set(FIXED_MODEL, FIXED_RATE);
    await this.change();
  }

  change(): Promise<void> {
    return this.set(REPRICED_MODEL, ++this.rate);
  }

  async repricings(): Promise<Repricing[]> {
    return (await this.site.ask<{ repricings: Repricing[] }>("prices/repricings")).repricings;
  }

  readonly areSettled = async (): Promise<boolean> => (await this.repricings()).every((one) => one.finished_at);

  readonly costOf = ({ model, input_tokens, output_tokens }: LedgerRow): number =>
    ((input_tokens + 2 * output_tokens) * (model === FIXED_MODEL ? FIXED_RATE : this.rate) * 1000) / 1e9;

  private async set(model: string, rate: number): Promise<void> {
    await this.site.ask("prices", { model, input: rate, output: 2 * rate });
  }
}
