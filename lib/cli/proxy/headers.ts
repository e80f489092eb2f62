export type HeaderMap = Record<string, string | string[] | undefined>;

export const LABEL_PREFIX = "x-tokenscope-";

/** RFC 9110, 7.6.1 and 11.7. Trailers are not passed on, so neither is their announcement. */
const HOP_BY_HOP =
  /^(?:connection|keep-alive|proxy-(?:connection|authenticate|authorization)|te|trailer|transfer-encoding|upgrade)$/;
/** Node has answered `expect` already, and a gateway at the upstream might route by the others. */
const FOR_THE_PROXY = new RegExp(
  `^(?:host|expect|forwarded|x-(?:original|rewrite)-url)$|^x-forwarded-|^${LABEL_PREFIX}`,
);

function endToEnd(headers: HeaderMap, dropped?: RegExp): HeaderMap {
  const named = String(headers.connection ?? "")
    .toLowerCase()
    .split(/\s*,\s*/);
  const kept: HeaderMap = {};
  for (const name in headers) {
    if (!HOP_BY_HOP.test(name) && !dropped?.test(name) && !named.includes(name)) kept[name] = headers[name];
  }
  return kept;
}

export const headersForUpstream = (headers: HeaderMap): HeaderMap => endToEnd(headers, FOR_THE_PROXY);

export const headersForClient = (headers: HeaderMap): HeaderMap => endToEnd(headers);

export function toFetchHeaders(headers: HeaderMap): Headers {
  const converted = new Headers();
  for (const name in headers) converted.append(name, String(headers[name]));
  return converted;
}
