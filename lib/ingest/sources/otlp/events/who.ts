import { settings } from "@/lib/base/settings";
import { asId, isMoreThanId } from "@/lib/trace/user-and-session";
import type { Attributes, Origin } from "../span";

type Described = Pick<Origin, "resource"> & { attributes: Attributes };

const TEAM = ["tokenscope.tenant", "tenant.id", "team.id", "team.name", "team", "department"];

/** The ids under these names, the best first. An agent may put any of them on its resource. */
const idsAt = ({ attributes, resource }: Described, names: readonly string[]): string[] =>
  names.flatMap((name) => asId(attributes.get(name)) ?? asId(resource.get(name)) ?? []);

export const idAt = (item: Described, names: readonly string[]): string | undefined => idsAt(item, names)[0];

export const teamOf = (item: Described): string | undefined => idAt(item, TEAM);

export const mayNamePerson = (id: unknown): boolean => settings.namesPeopleByEmail || !isMoreThanId(String(id));

/** Agents send an email address unasked, so it takes a setting or `tokenscope.user_id` to store one. */
export function personOf(item: Described, own: readonly string[]): string | undefined {
  const names = ["enduser.id", ...own];
  if (settings.namesPeopleByEmail) return idAt(item, ["tokenscope.user_id", "user.email", ...names]);
  return idAt(item, ["tokenscope.user_id"]) ?? idsAt(item, names).find(mayNamePerson);
}
