import { isAppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";
import { readAddress } from "./address";

export const SETTING = "TOKENSCOPE_CLICKHOUSE_URL";

/** A failure that an outage would give as well as a wrong address. */
export class MayPass extends SetupError {}

interface Failure {
  message?: string;
  /** Node's name for it. */
  code?: string;
  /** ClickHouse's. */
  type?: string;
}

/** Its first sentence or two, without the statement that it may go on to quote. */
const gistOf = (message: string): string =>
  message
    .split(/\n|: In scope|: While /)[0]!
    .slice(0, 200)
    .replace(/[.\s]+$/, "");

function explainRefusal(type: string, message: string): SetupError {
  const { host, username } = readAddress();
  const refused = `ClickHouse at ${host} refused with ${type} (${gistOf(message)})`;
  switch (type) {
    case "AUTHENTICATION_FAILED":
    case "REQUIRED_PASSWORD":
    case "WRONG_PASSWORD":
    case "UNKNOWN_USER":
      return new SetupError(
        `ClickHouse at ${host} refused the user ${username} or its password: correct them in ${SETTING}, with any / ? # @ or % percent-encoded.`,
      );
    case "ACCESS_DENIED":
      return new SetupError(`${refused}: give ${username} that grant.`);
    case "READONLY":
      return readOnly();
    case "SETTING_CONSTRAINT_VIOLATION":
      return new SetupError(`${refused}: lift that constraint from the profile of ${username}.`);
    case "NO_ZOOKEEPER":
    case "NO_ELEMENTS_IN_CONFIG":
      return new SetupError(
        `${refused}: give each server of the cluster a Keeper, distributed_ddl and the macros {shard} and {replica}.`,
      );
    default:
      return new MayPass(`${refused}: see its log, and start again once that is mended.`);
  }
}

export function readOnly(): SetupError {
  const { username } = readAddress();
  return new SetupError(
    `The ClickHouse user ${username} has a read-only profile: give it one with readonly = 0 and allow_ddl = 1.`,
  );
}

/** It never quotes what another server replied, which could repeat the password. */
export function notClickHouse(): SetupError {
  return new MayPass(
    `What answers at ${readAddress().host} is not ClickHouse: set ${SETTING} to its HTTP interface, usually port 8123, or 8443 with https://.`,
  );
}

function explainSilence({ code = "", message = "" }: Failure): SetupError {
  const { host, origin } = readAddress();
  if (message.includes("is for clickhouse-client")) {
    return new SetupError(
      `${host} is ClickHouse's native port: set ${SETTING} to its HTTP port, usually 8123, or 8443 with https://.`,
    );
  }
  if (code === "EPROTO" || code.startsWith("ERR_SSL_"))
    return new MayPass(
      `${host} does not speak TLS: use http:// in ${SETTING}, or ClickHouse's HTTPS port, usually 8443.`,
    );
  if (/CERT|UNABLE_TO_/.test(code)) {
    return new MayPass(
      `The certificate of ${host} is not trusted (${code}): use a valid one for that host name, and name a private authority's file in NODE_EXTRA_CA_CERTS.`,
    );
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN")
    return new MayPass(`${host} was not found: correct the host name in ${SETTING}.`);
  if (code === "ECONNREFUSED")
    return new MayPass(`Nothing listens at ${host}: start ClickHouse, or correct the host and port in ${SETTING}.`);
  if (code === "ECONNRESET" || code === "EPIPE") {
    const fix = origin.startsWith("http:") ? `if that port speaks TLS, use https:// in` : "check the port in";
    return new MayPass(`${host} closed the connection without an answer: ${fix} ${SETTING}.`);
  }
  if (/^E[A-Z]+$/.test(code) || /abort|timeout|given up/i.test(message)) {
    return new MayPass(
      `ClickHouse at ${host} does not answer: check that it is running, the address in ${SETTING}, and any firewall between.`,
    );
  }
  return notClickHouse();
}

/** Turns a failed request to ClickHouse into its cause and fix. */
export function explainFailure(error: unknown): SetupError {
  const failure = (isAppError(error) ? error.cause : error) as Failure;
  return failure.type ? explainRefusal(failure.type, failure.message ?? "") : explainSilence(failure);
}
