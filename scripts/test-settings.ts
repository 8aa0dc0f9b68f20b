// npm run test:settings: compares the tables of gates and flags with the real binaries of each minor.
import { flagDisagreements, gateDisagreements, PROGRAMS, unlistedRemovals } from "@/e2e/support/settings-oracle";
import { TESTED_MINORS } from "@/e2e/support/tools";

for (let minor = Math.min(...TESTED_MINORS) + 1; minor <= Math.max(...TESTED_MINORS); minor++) {
  const disagreements = [
    ...gateDisagreements(minor),
    ...PROGRAMS.flatMap((program) => [...flagDisagreements(program, minor), ...unlistedRemovals(program, minor)]),
  ];
  console.log(`1.${minor - 1} to 1.${minor}: ${disagreements.join("\n  ") || "the tables agree with the binaries."}`);
  if (disagreements.length > 0) process.exitCode = 1;
}
