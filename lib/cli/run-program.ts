import type { Command } from "commander";
import { isAppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";

export async function runProgram(program: Command): Promise<never> {
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(error instanceof SetupError || isAppError(error) ? error.message : error);
    process.exit(1);
  }
  process.exit();
}
