// The entry of the proxy's own bundle.
import { Command } from "commander";
import { runProgram } from "../run-program";
import { addProxyCommand } from "./command";

export function main(): Promise<never> {
  const program = new Command("tokenscope");
  addProxyCommand(program);
  return runProgram(program);
}
