ALTER TABLE traces ADD user_id text COLLATE "C", ADD session_id text COLLATE "C";
ALTER TABLE recent_spans ADD user_id text COLLATE "C", ADD session_id text COLLATE "C";
