import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { localUrl } from "./address";
import { readSettings } from "./settings";
import { serverEnvironment } from "./web-server";
import { welcome } from "./welcome";

test("empty variables leave the defaults", () => {
  expect(readSettings({}, { PORT: "", HOST: "", DATABASE_URL: "", TOKENSCOPE_API_KEY: "" })).toEqual({
    port: 3000,
    host: "127.0.0.1",
    dataDir: path.join(os.homedir(), ".tokenscope"),
    allowsLocalMode: true,
    launcherKey: expect.any(String),
    demo: false,
  });
});

test.each([
  [{ HOST: "localhost" }, true],
  [{ HOST: "[::1]" }, true],
  [{ HOST: "127.0.0.2" }, true],
  [{ HOST: "127.example.test" }, false],
  [{ HOST: "0.0.0.0" }, false],
  [{ HOST: "::" }, false],
  [{ TOKENSCOPE_PUBLIC_URL: "https://tokenscope.test" }, false],
  [{ TOKENSCOPE_PUBLIC_URL: "http://[::1]:8443/" }, false],
  [{ TOKENSCOPE_API_KEY: "chosen" }, false],
])("%o allows local mode: %s", (env, allowed) => {
  const settings = readSettings({}, env);
  expect(serverEnvironment(settings, "").TOKENSCOPE_LOCAL_MODE).toBe(allowed ? "1" : "0");
});

test.each([
  ...["0", "65536", "-1", "80.5", "1e3", "3000x"].map((port) => ["PORT", port]),
  ["TOKENSCOPE_PUBLIC_URL", "tokenscope.test:8443"],
  ["TOKENSCOPE_PUBLIC_URL", "https://example.test/tokenscope"],
  ["TOKENSCOPE_PUBLIC_URL", "https://tokenscope.test/?a=b"],
  ["TOKENSCOPE_PROXY_HOPS", "yes"],
  ["TOKENSCOPE_OIDC_ISSUER", "id.example.com"],
  ["TOKENSCOPE_API_KEY", "ends with a line break\n"],
])("refuses %s=%j by name", (name, value) => {
  expect(() => readSettings({}, { [name]: value })).toThrow(name);
});

test.each([
  ["0.0.0.0", "http://127.0.0.1:80"],
  ["::1", "http://[::1]:80"],
])("reaches %s at %s", (host, url) => {
  expect(localUrl({ host, port: 80 })).toBe(url);
});

test.each([
  ["TOKENSCOPE_OIDC_CLIENT_ID", ""],
  ["TOKENSCOPE_OIDC_DEFAULT_ROLE", "admin"],
  ["TOKENSCOPE_OIDC_ALLOWED_DOMAINS", "example.com, *.example.org"],
])("refuses single sign-on with %s=%j", (name, value) => {
  const env = { TOKENSCOPE_OIDC_ISSUER: "https://id.example.com", TOKENSCOPE_OIDC_CLIENT_ID: "tokenscope" };
  expect(() => readSettings({}, { ...env, [name]: value })).toThrow(name);
});

test.each([
  [{}, "t0ken", /without signing in/, /t0ken|Bearer/],
  [{}, null, /with your account\n[^]*Settings > Keys[^]*Bearer/, /without signing in|setup token/],
  [{ HOST: "0.0.0.0" }, "t0ken", /setup token t0ken[^]*Settings > Keys[^]*Bearer/, /sign in/],
  [{ TOKENSCOPE_API_KEY: "chosen" }, "t0ken", /with the key in TOKENSCOPE_API_KEY[^]*t0ken/, /chosen|Settings/],
  [{ TOKENSCOPE_API_KEY: "chosen" }, null, /your account, or the key/, /chosen|setup token/],
])("the welcome for %o, with the setup token %s, says how to get in", (env, token, said, unsaid) => {
  const settings = readSettings({}, env);
  const text = welcome(settings, token, null);
  expect(text).toMatch(said);
  expect(text).not.toMatch(unsaid);
  expect(text).not.toContain(settings.launcherKey);
});
