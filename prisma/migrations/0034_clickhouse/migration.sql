-- What Postgres keeps while the rows are in ClickHouse. All but row_store are empty otherwise.

CREATE TABLE row_store (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  home text NOT NULL DEFAULT 'postgres' CHECK (home IN ('postgres', 'clickhouse')),
  -- How often a move has changed the home.
  switches integer NOT NULL DEFAULT 0,
  -- Ends the name of this installation's table, so that several can share a ClickHouse database.
  table_id text NOT NULL DEFAULT left(replace(gen_random_uuid()::text, '-', ''), 12),
  -- A hash of the ClickHouse address that last worked, without its password.
  clickhouse_address text,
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
  -- The rows' times, during a move.
  times timestamptz[],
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

-- It has a row while the rows are being moved to the store that is not their home, or that store is being emptied.
CREATE TABLE store_move (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  -- The one command that may go on with it.
  mover uuid NOT NULL,
  stepped_at timestamptz NOT NULL DEFAULT now(),
  -- What is left to copy. Null while the other store is being emptied.
  uncopied jsonb,
  paused_until timestamptz NOT NULL DEFAULT 'epoch'
);

-- The times at which rows have been added, changed or removed, and are yet to be copied again.
CREATE TABLE store_move_log (
  "timestamp" timestamptz(3) NOT NULL,
  seq bigint GENERATED ALWAYS AS IDENTITY,
  PRIMARY KEY ("timestamp", seq)
);

-- A move makes its triggers, and drops them again.
CREATE FUNCTION log_for_move() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'outbox' THEN
    INSERT INTO store_move_log SELECT DISTINCT unnest(times) FROM changed;
  ELSE
    INSERT INTO store_move_log SELECT DISTINCT "timestamp" FROM changed;
  END IF;
  RETURN NULL;
END
$$;

-- Fails unless this store takes writes. If it does, it goes on doing so until the transaction ends.
CREATE FUNCTION hold_home(store text) RETURNS void LANGUAGE plpgsql VOLATILE AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(schema_lock(hashtext('tokenscope')), hashtext('home'));
  IF (SELECT home <> store OR EXISTS (SELECT FROM store_move WHERE paused_until > clock_timestamp()) FROM row_store) THEN
    RAISE 'The % store takes no rows now', store USING ERRCODE = 'TS001';
  END IF;
END
$$;

-- A replica may go by a home that it read a moment ago. Only moves and migrations write to either store.
CREATE FUNCTION require_home() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('tokenscope.any_store', true) IS DISTINCT FROM 'on' THEN
    PERFORM hold_home(TG_ARGV[0]);
  END IF;
  RETURN NULL;
END
$$;
CREATE TRIGGER require_home BEFORE INSERT OR UPDATE OR DELETE ON traces EXECUTE FUNCTION require_home('postgres');
CREATE TRIGGER require_home BEFORE INSERT ON outbox EXECUTE FUNCTION require_home('clickhouse');
