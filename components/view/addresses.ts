import type { ApiRow } from "@/lib/trace/present";

/** The arguments of the view's `href`. */
type NamedLink = [path: string, extra?: { params?: Record<string, string>; filters?: { tenant: string } }];

/** Browsers resolve "." and ".." in a path, escaped or not, so those two names travel in the query. */
export const isDotSegment = (name: string): boolean => name === "." || name === "..";

/** The page of one named thing under `base`, which ends in a slash. */
function namedLink(base: string, name: string): NamedLink {
  return isDotSegment(name) ? [`${base}-`, { params: { lookup: name } }] : [base + encodeURIComponent(name)];
}

/** The name in an address that `namedLink` made. */
export function nameInPath(base: string, pathname: string, params: Pick<URLSearchParams, "get">): string {
  const segment = pathname.slice(base.length);
  const lookup = params.get("lookup");
  if (segment === "-" && lookup) return lookup;
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Whether this is the page of one request, run or session, which does not depend on the time range. */
export const ignoresRange = (pathname: string): boolean => /^\/(requests|runs|sessions)\//.test(pathname);

export const tenantLink = (tenant: string): NamedLink => namedLink("/tenants/", tenant);

export const requestLink = (id: string): NamedLink => namedLink("/requests/", id);

export const runLink = (traceId: string): NamedLink => namedLink("/runs/", traceId);

/** Two tenants may use one id, each for a user or session of its own. */
const ofTenant = ([path, extra]: NamedLink, tenant?: string | null): NamedLink =>
  tenant ? [path, { ...extra, filters: { tenant } }] : [path, extra];

export const userLink = (user: string, tenant?: string | null): NamedLink =>
  ofTenant(namedLink("/users/", user), tenant);

export const sessionLink = (session: string, tenant?: string | null): NamedLink =>
  ofTenant(namedLink("/sessions/", session), tenant);

export const VALUE_LINKS = { tenant: tenantLink, user_id: userLink, session_id: sessionLink };
export type DimensionWithPage = keyof typeof VALUE_LINKS;

export const hasPage = (dimension: string): dimension is DimensionWithPage => Object.hasOwn(VALUE_LINKS, dimension);

type RowIdentity = Pick<ApiRow, "id" | "retry_count">;

/** A row's identity as one string. */
export const rowKey = (row: RowIdentity): string => `${row.retry_count}:${row.id}`;

/** The request id in a row's key. */
export const idOfKey = (key: string): string => key.slice(key.indexOf(":") + 1);

/** The address of one attempt's page. `viewQuery` is the view's `href("")`. */
export function rowLink(row: RowIdentity, viewQuery: string): string {
  const [path, extra] = requestLink(row.id);
  // An id alone opens its first attempt.
  const own = new URLSearchParams({ ...extra?.params, ...(row.retry_count > 0 && { row: rowKey(row) }) });
  const query = [viewQuery.slice(1), own.toString()].filter(Boolean).join("&");
  return query ? `${path}?${query}` : path;
}
