-- An erasure may be of one user: among the rows of its tenant, or of every tenant.
ALTER TABLE erasures ADD user_id text COLLATE "C", ADD every_tenant boolean NOT NULL DEFAULT false;
