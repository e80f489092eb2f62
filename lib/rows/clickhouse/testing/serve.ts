// Serves chdb, which is ClickHouse in a process, over HTTP until it is stopped. It is for tests, and listens on loopback only.
import { Command, InvalidArgumentError } from "commander";
import { type FrontOptions, serveFront } from "./front";

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 65535.");
}

const options = new Command("npm run clickhouse:test --")
  .option("--port <number>", "the port to listen on", portOf, 8123)
  .requiredOption("--data-dir <folder>", "where the tables are kept")
  .option("--password <text>", "of the user named default", "")
  .option("--config-file <file>", "a ClickHouse server configuration")
  .parse()
  .opts<FrontOptions>();

await serveFront(options);
console.log(`ClickHouse is at http://127.0.0.1:${options.port}`);
