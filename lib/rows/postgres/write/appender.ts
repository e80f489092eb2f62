import { settings } from "@/lib/base/settings";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database } from "@/lib/db/session";
import type { StoredRow } from "@/lib/trace/row";
import type { Replacement, RowBatch, WriteOutcome } from "../../writes";
import { commitQueue } from "./commit-queue";
import { insertSpans, type SpanWriter } from "./span-trees";

/** A larger post gains little from sharing a commit, and would hold up the small ones. */
const SMALL_POST_ROWS = 200;
const JOINED_POSTS = 200;
const JOINED_SPANS = 2500;

interface Appending extends SpanWriter {
  /** Comes before a batch's commit, outside any transaction. It may slow the sender, or refuse it. */
  admit(batch: RowBatch): Promise<void>;
  replaceRows(rows: StoredRow[], priceVersion: number, replacement: Replacement): Promise<WriteOutcome[]>;
}

const sizeOf = ({ rows, tree }: RowBatch): number => rows.length + (tree?.links.length ?? 0);

/** A store's `append`, which chooses how each batch is committed. */
export function appenderOf(store: Appending): (batch: RowBatch) => Promise<WriteOutcome[]> {
  function commit(batches: [RowBatch, ...RowBatch[]]): Promise<WriteOutcome[]> {
    const [{ priceVersion, tree }] = batches;
    const rows = batches.flatMap((batch) => batch.rows);
    if (!tree) return store.insertRows(database, rows, priceVersion);
    return insertSpans(store, rows, priceVersion, { ...tree, links: batches.flatMap((batch) => batch.tree!.links) });
  }

  const queue = (name: string, room: number, size: (batch: RowBatch) => number = () => 1): typeof append =>
    commitQueue({ name: `${name} to ${store.home}`, sizeOf: size, room, commit });
  const commitJoined = queue("row commits", JOINED_POSTS);
  // If batches queued at the embedded database's one connection, each query of a page would wait for all of them.
  const commitInTurn = queue("batch commits", 1);
  // Side by side, exports would only wait for each other's trace locks, each holding a connection that the pages need.
  const commitSpans = queue("span export commits", JOINED_SPANS, sizeOf);

  async function append(batch: RowBatch): Promise<WriteOutcome[]> {
    const { rows, priceVersion, tree, replacing } = batch;
    if (sizeOf(batch) === 0) return [];
    await store.admit(batch);
    if (replacing) return store.replaceRows(rows, priceVersion, replacing);
    if (tree) return settings.joinCommits ? commitSpans(batch) : commit([batch]);
    if (rows.length <= SMALL_POST_ROWS && settings.joinCommits) return commitJoined(batch);
    return isEmbedded() ? commitInTurn(batch) : commit([batch]);
  }
  return append;
}
