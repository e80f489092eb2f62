import type { Row } from "../api";
import { type Guard, ignore } from "../problems";
import type { Scopes } from "../scopes";
import { UsageAsker } from "../usage/ask-for-usage";
import { UsageHider } from "../usage/usage-hider";
import { afterCaller } from "../within";
import { Attempt, createRecorder } from "./attempt";
import { ModelRequest } from "./model-request";

interface Parts {
  inner: typeof fetch;
  scopes: Scopes;
  send: (row: Row) => void;
  guard: Guard;
}

interface TracedFetch {
  fetch: typeof fetch;
  /** Resolves when the calls that have ended for their callers have their rows. */
  recorded(): Promise<unknown>;
}

interface Answer {
  response: Response;
  hider?: UsageHider;
}

export function createTracedFetch({ inner, scopes, send, guard }: Parts): TracedFetch {
  const recorder = createRecorder(send, guard);
  const asker = new UsageAsker();

  async function call(request: ModelRequest, ...own: Parameters<typeof fetch>): Promise<Answer> {
    const mayAsk = asker.mayAsk(request, scopes.current().fields.provider);
    if (mayAsk && request.reading) await request.reading;
    const asking = mayAsk && guard(() => asker.rewrite(request, own));
    if (!asking) return { response: await inner(...own) };

    const answer = await inner(...asking);
    if (answer.ok) return { response: answer, hider: new UsageHider() };
    if (!(await asker.isRefusal(answer))) return { response: answer };
    answer.body?.cancel().catch(ignore);
    const response = await inner(...own);
    if (response.ok) asker.stopAsking(request);
    return { response };
  }

  return {
    async fetch(input, init) {
      const request = guard(() => ModelRequest.from(input, init));
      const attempt = request && guard(() => new Attempt(request, scopes.current(), recorder));
      if (!attempt) return inner(input, init);
      const { response, hider } = await call(request, input, request.init).catch((error: unknown) => {
        attempt.end({ by: "failure", error });
        throw error;
      });
      return guard(() => attempt.watch(response, hider)) ?? response;
    },
    // A last event that the caller has just read may not have been parsed yet.
    recorded: () => new Promise<void>(afterCaller).then(() => Promise.all(recorder.closing)),
  };
}
