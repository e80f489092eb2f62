-- Stored rows get the user and the session that their metadata names, as lib/trace/user-and-session.ts has new ones do.
-- No rollup has either, so none changes.
ALTER TABLE traces ADD user_id text COLLATE "C", ADD session_id text COLLATE "C";
ALTER TABLE recent_spans ADD user_id text COLLATE "C", ADD session_id text COLLATE "C";

CREATE FUNCTION id_keys(field text) RETURNS text[] LANGUAGE sql IMMUTABLE RETURN CASE field
  WHEN 'user_id' THEN ARRAY['user_id', 'userId', 'userID', 'UserId', 'user.id', 'enduser.id', 'end_user_id', 'endUserId',
    'end_user', 'endUser', 'user']
  ELSE ARRAY['session_id', 'sessionId', 'sessionID', 'SessionId', 'session.id', 'conversation_id', 'conversationId',
    'gen_ai.conversation.id', 'thread_id', 'threadId', 'session'] END;

CREATE FUNCTION id_in(metadata jsonb, keys text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  key text;
  id text;
BEGIN
  FOREACH key IN ARRAY keys LOOP
    id := metadata ->> key;
    IF length(id) <= 256 AND id NOT IN ('true', 'false', 'null', 'None', 'undefined') AND strpos(id, '[masked]') = 0 THEN
      RETURN id;
    END IF;
  END LOOP;
  RETURN NULL;
END
$$;

-- A span that stated the key itself has stated the field, so it hands that down, and takes no ancestor's.
CREATE FUNCTION stated_fields(own_labels jsonb, metadata jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT RETURN (
  SELECT own_labels || coalesce(jsonb_agg(field), '[]') FROM unnest(ARRAY['user_id', 'session_id']) field
  WHERE id_in(metadata, ARRAY(SELECT key FROM unnest(id_keys(field)) key WHERE own_labels ? ('metadata.' || key))) IS NOT NULL);

-- Writing the table afresh takes under half the time of updating every row, and leaves no dead ones.
DO $$ BEGIN
  IF EXISTS (
    SELECT FROM traces WHERE metadata ?| (id_keys('user_id') || id_keys('session_id')) OR metadata ->> 'source' = 'claude-code-log'
  ) THEN
    ALTER TABLE traces
      ALTER user_id TYPE text COLLATE "C" USING id_in(metadata, id_keys('user_id')),
      -- The trace of a row from Claude Code's log is its session.
      ALTER session_id TYPE text COLLATE "C" USING
        CASE WHEN metadata ->> 'source' = 'claude-code-log' THEN trace_id ELSE id_in(metadata, id_keys('session_id')) END,
      ALTER own_labels TYPE jsonb USING coalesce(stated_fields(own_labels, metadata), own_labels);
    ANALYZE traces;
  END IF;
END $$;

UPDATE recent_spans SET
  user_id = id_in(metadata, id_keys('user_id')),
  session_id = id_in(metadata, id_keys('session_id')),
  own_labels = stated_fields(own_labels, metadata)
WHERE metadata ?| (id_keys('user_id') || id_keys('session_id'));

UPDATE span_links SET span = (span::jsonb || jsonb_build_object(
  'user_id', id_in(span::jsonb -> 'metadata', id_keys('user_id')),
  'session_id', id_in(span::jsonb -> 'metadata', id_keys('session_id')),
  'own_labels', stated_fields(nullif(span::jsonb -> 'own_labels', 'null'), span::jsonb -> 'metadata')))::json
WHERE span::jsonb -> 'metadata' ?| (id_keys('user_id') || id_keys('session_id'));

DROP FUNCTION stated_fields, id_in, id_keys;

-- Without the time, an index keeps each id once, so these stay small enough to cost ingest little.
CREATE INDEX traces_user_id_idx ON traces (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX traces_session_id_idx ON traces (session_id) WHERE session_id IS NOT NULL;
