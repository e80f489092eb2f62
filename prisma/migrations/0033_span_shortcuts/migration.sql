-- A span deep in its trace names the next row above that can matter to those below, so that no export climbs a whole chain.
ALTER TABLE traces ADD skip_to text COLLATE "C";
