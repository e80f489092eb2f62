import { sql } from "@/lib/db/sql";
import { admitIngest } from "../rollups/backlog";
import { appenderOf } from "./appender";
import { changeRows } from "./change-rows";
import { insertRows } from "./insert-rows";
import { replaceRows } from "./replace-rows";

export const append = appenderOf({
  home: "postgres",
  spans: sql`traces`,
  admit: admitIngest,
  insertRows,
  changeRows,
  replaceRows,
});
