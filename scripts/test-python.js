// Lints, type-checks and tests the Python package, with the Python at TEST_PYTHON.
import { spawnSync } from "node:child_process";

const python = process.env.TEST_PYTHON ?? "python3";
const everything = ["--config", "pyproject.toml", ".", "../same-row", "../../bench", "../../examples/python"];
const steps = [
  ["ruff", "check", ...everything],
  ["ruff", "format", "--check", ...everything],
  ["mypy"],
  ["pytest", ...process.argv.slice(2)],
];

for (const step of steps) {
  const { status, error } = spawnSync(python, ["-m", ...step], {
    cwd: new URL("../sdk/python", import.meta.url),
    stdio: "inherit",
  });
  if (error) console.error(`Could not run ${python}. Set TEST_PYTHON as docs/internals/development.md says.`);
  if (status !== 0) process.exit(status ?? 1);
}
