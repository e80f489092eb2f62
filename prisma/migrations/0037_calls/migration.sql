-- A call counts as its last attempt, so each row notes what its call's other attempts say of it.
ALTER TABLE traces ADD superseded boolean, ADD waited_ms double precision, ADD was_throttled boolean;
ALTER TABLE recent_spans ADD superseded boolean, ADD waited_ms double precision, ADD was_throttled boolean;
ALTER TABLE pending ADD superseded boolean, ADD waited_ms double precision, ADD was_throttled boolean;
ALTER TABLE rollups
  ADD calls double precision,
  ADD failed_calls double precision,
  ADD cancelled_calls double precision,
  ADD recovered_calls double precision,
  ADD throttled_calls double precision,
  ADD throttled_recovered_calls double precision,
  ADD throttled_wait_sum double precision,
  ADD call_ttft_ms_count double precision,
  ADD call_ttft_ms_sum double precision,
  ADD call_duration_ms_count double precision,
  ADD call_duration_ms_sum double precision,
  ADD call_ttft_ms_sketch bytea,
  ADD call_duration_ms_sketch bytea;

-- An entry for each commit, until the notes of the calls that it wrote have been checked.
CREATE TABLE written_calls (
  seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  earliest timestamptz(3) NOT NULL,
  -- Calls that the commit had only some attempts of.
  in_part text[] NOT NULL,
  -- Calls that it had from their first attempt on. Only one with a gap can have had others.
  from_start text[] NOT NULL
);
-- It stays for a second, which is not worth compressing it for.
ALTER TABLE written_calls ALTER from_start SET STORAGE EXTERNAL;

-- Calls that lack an attempt before their last.
CREATE TABLE calls_with_gaps (
  id text COLLATE "C" PRIMARY KEY,
  -- That of the latest attempt.
  "timestamp" timestamptz(3) NOT NULL
);

-- It has a row while every retried call is being checked again.
CREATE TABLE call_sweep (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  -- The last row that was checked.
  position jsonb
);

WITH retried AS MATERIALIZED (
  SELECT id, max(retry_count) AS last, count(*) AS attempts, min("timestamp") AS earliest, max("timestamp") AS latest,
    min(retry_count) FILTER (WHERE status = 'rate_limited') AS first_throttled
  FROM (SELECT DISTINCT id FROM traces WHERE retry_count > 0) ids JOIN traces USING (id) WHERE kind = 'llm' GROUP BY id
), noted AS (
  UPDATE traces SET
    superseded = nullif(retry_count < last, false),
    waited_ms = CASE WHEN retry_count = last THEN nullif(extract(epoch FROM "timestamp" - earliest) * 1000, 0) END,
    was_throttled = nullif(retry_count = last AND first_throttled < last, false)
  FROM retried WHERE traces.id = retried.id AND kind = 'llm' AND attempts > 1
)
INSERT INTO calls_with_gaps SELECT id, latest FROM retried WHERE attempts <= last;

-- Rows in ClickHouse are out of reach here.
INSERT INTO call_sweep SELECT true FROM row_store WHERE home = 'clickhouse';
