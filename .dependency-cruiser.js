// A folder imports only from those before it. docs/internals/code-map.md says what each holds.
const LIB = ["base", "trace", "pricing", "query", "db", "rows", "ingest", "features", "server", "cli"];
const COMPONENTS = ["ui", "charts", "data", "view", "panels", "features", "shell"];

const layered = (root, layers) =>
  layers.slice(0, -1).map((layer, at) => ({
    name: `${root}-${layer}-imports-only-from-below`,
    from: { path: `^${root}/${layer}/` },
    to: { path: `^${root}/(${layers.slice(at + 1).join("|")})/` },
  }));

const rules = [
  { name: "no-cycle-of-files", from: {}, to: { circular: true } },
  {
    name: "no-cycle-of-features",
    scope: "folder",
    from: { path: "^(lib|components)/features/[^/]+$" },
    to: { circular: true },
  },
  ...layered("lib", LIB),
  ...layered("components", COMPONENTS),
  {
    name: "every-folder-is-a-layer",
    from: {},
    to: { path: `^lib/(?!(${LIB.join("|")})/)|^components/(?!(${COMPONENTS.join("|")})/)` },
  },
  { name: "lib-stands-alone", from: { path: "^lib/" }, to: { path: "^(app|components|scripts|e2e|bench|soak)/" } },
  { name: "components-know-no-page", from: { path: "^components/" }, to: { path: "^(app|scripts|e2e|bench|soak)/" } },
  {
    name: "a-feature-uses-another-through-its-index",
    from: { path: "^lib/features/([^/]+)/" },
    to: { path: "^lib/features/", pathNot: ["^lib/features/$1/", "^lib/features/[^/]+/index\\.ts$"] },
  },
  {
    name: "rows-are-reached-through-the-store",
    from: { pathNot: "^lib/rows/" },
    to: { path: "^lib/rows/(postgres|clickhouse|sql)/" },
  },
  {
    name: "sources-are-pure",
    from: { path: "^lib/ingest/sources/" },
    to: { path: "^lib/(db|rows)/|^lib/ingest/(?!sources/)" },
  },
  {
    name: "components-use-the-api",
    from: { path: "^components/" },
    to: { path: "^lib/(db|rows|server|cli)/|^lib/features/[^/]+/index\\.ts$", dependencyTypesNot: ["type-only"] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    includeOnly: "^(app|components|lib|scripts|e2e|bench|soak)/",
    // A test may set up what it likes, and Prisma writes its own client.
    exclude: "\\.test\\.ts$|/testing/|^lib/db/generated/",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
