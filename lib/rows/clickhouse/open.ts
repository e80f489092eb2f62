import { database, inTurn } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { forgetHome, type Home, readHome } from "../home";
import { createTable } from "./table/create";
import { tableOf } from "./table/names";

/** Makes this installation's table ready. If Postgres has no rows to move, ClickHouse becomes their home. Gives their home. */
export async function openClickHouse(): Promise<Home> {
  const [found] = await database.rows<{ table_id: string }>(sql`SELECT table_id FROM row_store`);
  await createTable(tableOf(found!.table_id));
  // Every write shares this lock, so none is under way.
  await inTurn("home", (session) =>
    session.execute(
      sql`UPDATE row_store SET home = 'clickhouse', switches = switches + 1
        WHERE home = 'postgres' AND NOT EXISTS (SELECT FROM traces) AND NOT EXISTS (SELECT FROM store_move)`,
    ),
  );
  forgetHome();
  return readHome();
}
