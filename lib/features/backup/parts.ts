import { z } from "zod";

/** Goes up only for a change that an older release would misread. Every release reads all earlier formats. */
export const FORMAT = 2;
/** Backups of this format hold their sessions and secrets as they are. */
export const FORMAT_WITH_SECRETS = 1;

export const headerSchema = z.object({
  tokenscope_backup: z.int().positive(),
  release: z.string(),
  created_at: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  /** Set unless they were in Postgres. They are written as the table `traces` all the same. */
  rows_from: z.literal("clickhouse").optional(),
  /** The destinations' URLs and signing secrets, if the backup was given a passphrase. */
  sealed_secrets: z.string().optional(),
});

export const markSchema = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  /** The last value that the sequence gave, as text. */
  z.object({ sequence: z.string(), value: z.string() }),
]);

export type Header = z.infer<typeof headerSchema>;

/** Rows of the table last named: a JSON array of arrays, each value being null or text that Postgres reads as it. */
export interface BackupRows {
  rows: string;
}

/** What follows the header. */
export type BackupPart = z.infer<typeof markSchema> | BackupRows;

/** A backup whose checksum has been found right. Reading its parts checks it again, and throws before they end. */
export interface CheckedBackup {
  header: Header;
  parts(): AsyncIterable<BackupPart>;
}
