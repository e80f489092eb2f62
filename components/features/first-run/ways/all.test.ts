import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { WAYS } from "./all";
import { HTTP, LITELLM, OPENTELEMETRY, PROXY, PYTHON } from "./services";

const TARGET = { origin: "https://scope.example:8443", key: "tsk_secret", service: "api", exampleId: "try-1" };
const textOf = (way, target) =>
  way
    .pastes(target)
    .map(({ code }) => code)
    .join("\n");

describe.each(WAYS)("$label", (way) => {
  test("has the address and the key, or no trace of a key where none is needed", () => {
    expect(textOf(way, TARGET)).toContain(TARGET.origin);
    expect(textOf(way, TARGET)).toContain(TARGET.key);
    expect(textOf(way, { ...TARGET, key: null })).not.toMatch(/null|Bearer|API_KEY|HEADERS/);
  });

  test("asks for a service's name only if it uses one", () => {
    expect(textOf(way, { ...TARGET, service: "checkout" }).includes("checkout")).toBe(way.hasService ?? false);
  });

  test("fetches nothing by name from a public registry, and leaves no admin key's variable set", () => {
    expect(textOf(way, TARGET)).not.toMatch(/(npx|install) @?tokenscope|export TOKENSCOPE_API_KEY/);
  });

  test("names a page of the manual", () => {
    expect(fs.existsSync(`docs/send/${way.manual}`)).toBe(true);
  });
});

describe.each([`it's "ours"`, "$(echo a) `echo b` $HOME", "a; echo b #", "~", "*", "a\\", "é &x=1 !!"])(
  "the service %s stays text",
  (service) => {
    const paste = (way, at = 0) => way.pastes({ ...TARGET, service })[at].code;
    const shell = (script) => execFileSync("bash", ["-c", script], { encoding: "utf8" });
    /** The arguments that a shell would give the program. */
    const argumentsOf = (program, code) =>
      shell(`${program}() { printf '%s\\0' "$@"; }\n${code}`).split("\0").slice(0, -1);

    test("in a shell", () => {
      expect(JSON.parse(argumentsOf("curl", paste(HTTP)).at(-1))).toMatchObject({ service });
      expect(argumentsOf("npm", paste(PROXY)).at(-1)).toBe(`service=${service}`);
      expect(shell(`${paste(OPENTELEMETRY)}\nprintf %s "$OTEL_SERVICE_NAME"`)).toBe(service);
    });

    test("in code and in an address", () => {
      expect(JSON.parse(/service=(.*)\)$/.exec(paste(PYTHON, 1))[1])).toBe(service);
      expect([...new URL(/endpoint: (\S+)\n/.exec(paste(LITELLM))[1]).searchParams]).toEqual([["service", service]]);
    });
  },
);
