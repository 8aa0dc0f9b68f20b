import { type Command, Option } from "commander";

/** Adds one command with its flags. Its code is loaded only when it runs, and gives its exit code to `finish`. */
export type AddCommand = (program: Command, finish: (exitCode: number) => void) => void;

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export function outputOption(...formats: [string, ...string[]]): Option {
  return new Option("-o, --output <format>", "the format").choices(formats).default(formats[0]);
}
