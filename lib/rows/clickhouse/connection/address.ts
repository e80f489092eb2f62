import { SetupError } from "@/lib/base/setup-error";

export interface Address {
  /** With no user or password, so it may be shown. */
  origin: string;
  /** With its port, for messages. */
  host: string;
  username: string;
  password: string;
  database: string;
  /** The cluster that the table is replicated and sharded over. */
  cluster: string | null;
}

const EXAMPLE = "https://user:password@clickhouse.example.com:8443/tokenscope";

function refuse(cause: string): never {
  throw new SetupError(
    `TOKENSCOPE_CLICKHOUSE_URL ${cause}: use the address of its HTTP interface, such as ${EXAMPLE}.`,
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return refuse("has a % that is not written as %25");
  }
}

/** No message quotes the text, which holds a password. */
export function readAddress(text: string = process.env.TOKENSCOPE_CLICKHOUSE_URL ?? ""): Address {
  if (!/^\s*https?:\/\//i.test(text)) refuse("does not start with http:// or https://");
  if (!URL.canParse(text) || text.includes("#"))
    refuse("cannot be read (a password's / ? # and @ must be percent-encoded)");
  const { origin, host, username, password, pathname, searchParams } = new URL(text);
  if ([...searchParams.keys()].some((name) => name !== "cluster")) refuse("has a parameter other than cluster");
  const database = decoded(pathname.replace(/^\/|\/$/g, "")) || "default";
  if (!/^[\w-]+$/.test(database)) refuse("names a database with more than letters, digits, _ and -");
  return {
    origin,
    host,
    username: decoded(username) || "default",
    password: decoded(password),
    database,
    cluster: searchParams.get("cluster") || null,
  };
}
