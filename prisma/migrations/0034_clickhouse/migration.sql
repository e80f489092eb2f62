-- What Postgres keeps while the rows are in ClickHouse. All but row_store are empty otherwise.

CREATE TABLE row_store (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  home text NOT NULL DEFAULT 'postgres' CHECK (home IN ('postgres', 'clickhouse')),
  -- Ends the name of this installation's table, so that several can share a ClickHouse database.
  table_id text NOT NULL DEFAULT left(replace(gen_random_uuid()::text, '-', ''), 12),
  -- The one batch that is being shipped, how often it has been tried, and until when others leave it alone.
  batch uuid,
  batch_tries integer NOT NULL DEFAULT 0,
  sending_until timestamptz NOT NULL DEFAULT 'epoch',
  -- Counts the commits of files' rows, which must take turns.
  replacements bigint NOT NULL DEFAULT 0,
  -- The ledger has every row from this time on. Entries that had expired by pruned_at may be deleted.
  ledger_from timestamptz(3) NOT NULL DEFAULT 'epoch',
  pruned_at timestamptz NOT NULL DEFAULT 'epoch'
);
INSERT INTO row_store DEFAULT VALUES;

-- Rows before it have become sums in expired_usage, and count for nothing even while ClickHouse still has them.
ALTER TABLE retention ADD summed_before timestamptz(3) NOT NULL DEFAULT 'epoch';

-- The identities of recent rows, with what tells a resend from another call. That of a removed row has no timestamp.
CREATE TABLE ledger (
  -- A hash of the row's id.
  key uuid NOT NULL,
  "timestamp" timestamptz(3),
  -- Null: never, as the row states no time by which a resend could be looked for.
  expires_at timestamptz,
  duration_ms double precision,
  version integer NOT NULL,
  retry_count integer NOT NULL,
  input_tokens integer,
  cached_input_tokens integer,
  cache_write_tokens integer,
  output_tokens integer,
  reasoning_tokens integer,
  status text,
  model text,
  tenant text,
  service text,
  PRIMARY KEY (key, retry_count)
);
CREATE INDEX ledger_expiry_idx ON ledger (expires_at) WHERE expires_at IS NOT NULL;

-- Signed rows on their way to ClickHouse: an entry for each commit and UTC day.
CREATE TABLE outbox (
  seq bigint GENERATED ALWAYS AS IDENTITY,
  day timestamptz(3) NOT NULL,
  queued_at timestamptz NOT NULL DEFAULT now(),
  -- The sum of sign × version, and that of the signs.
  checksum bigint NOT NULL,
  net_rows integer NOT NULL,
  rows integer NOT NULL,
  batch uuid,
  has_tool_cost boolean NOT NULL,
  -- The payload is these columns in ClickHouse's RowBinary format, so it can be shipped after an upgrade adds others.
  columns text NOT NULL,
  payload bytea NOT NULL,
  PRIMARY KEY (seq) INCLUDE (rows)
);
-- It stays for a second, which is not worth compressing it for.
ALTER TABLE outbox ALTER payload SET STORAGE EXTERNAL;
CREATE INDEX outbox_batch_idx ON outbox (batch) WHERE batch IS NOT NULL;

-- What ClickHouse must hold of each UTC day.
CREATE TABLE shipped_days (
  day timestamptz(3) PRIMARY KEY,
  rows bigint NOT NULL,
  checksum bigint NOT NULL,
  -- Drawn afresh at every change.
  stamp uuid NOT NULL,
  has_tool_cost boolean NOT NULL,
  -- ClickHouse was found to hold something else.
  is_amiss boolean NOT NULL DEFAULT false
);

-- Copies of recent rows that were made from spans, with which later spans of their traces are settled.
CREATE TABLE recent_spans (
  LIKE traces INCLUDING DEFAULTS,
  version integer NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (id, retry_count)
);
CREATE INDEX recent_spans_expiry_idx ON recent_spans (expires_at);
CREATE INDEX recent_spans_trace_idx ON recent_spans (trace_id);
CREATE INDEX recent_spans_parent_idx ON recent_spans (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX recent_spans_response_idx ON recent_spans (hashtextextended(trace_id || (metadata ->> 'response_id'), output_tokens))
  WHERE metadata ->> 'response_id' IS NOT NULL AND output_tokens IS NOT NULL;
