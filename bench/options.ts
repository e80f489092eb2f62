import { InvalidArgumentError } from "commander";

export function atLeast(least: number): (text: string) => number {
  return (text) => {
    if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of ${least} or more.`);
  };
}
