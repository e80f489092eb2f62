-- Scrubbing goes in order of time, which both row stores can read page by page. One that is under way begins again.
ALTER TABLE scrub_cursor ADD "timestamp" timestamptz(3) NOT NULL DEFAULT 'epoch';
UPDATE scrub_cursor SET id = '', retry_count = -1;
