import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { forOwner } from "@/lib/core/assess/for-owner";
import { refuseOwnerWithoutLabels } from "@/lib/core/assess/owners";
import { readinessOf } from "@/lib/core/assess/readiness";
import { parseTarget, refuseDowngrade } from "@/lib/core/assess/target";
import { STRATEGIES } from "@/lib/core/model/move";
import { parseRoll, type Roll, refuseUnknownPools } from "@/lib/core/model/roll";
import { faultInValue } from "@/lib/core/plan/placeholders";
import { PLATFORMS } from "@/lib/core/platforms/registry";
import { RENDERERS } from "@/lib/core/report/document/render";
import { filledIn } from "@/lib/core/report/filled-in";
import { toJunit } from "@/lib/core/report/junit";
import { toPlanScript } from "@/lib/core/report/plan-script";
import { readinessReports } from "@/lib/core/report/readiness/report";
import { withRollPaces } from "@/lib/core/report/roll-pace";
import { exitCodeOf } from "../exit-code";
import { layoutOf } from "../layout";
import { badUsage, collect, flagParser, type OptionsOf, outputOption, ownerName, withSharedOptions } from "../options";
import { judgeEach, readClusters } from "../read-clusters";
import { note, print, printJson } from "../terminal";
import { keepHeapSmall } from "../v8";
import { eachAgainstBaseline, openBaseline } from "./baseline";
import { checksText } from "./text";

const LOCKSTEP_PLATFORMS = PLATFORMS.filter(({ defaultStrategy }) => defaultStrategy === "lockstep").map(
  ({ title }) => title,
);

function collectValue(text: string, earlier?: ReadonlyMap<string, string>): Map<string, string> {
  const [, name, value = ""] = /^([\w.]+)=(.*)$/s.exec(text) ?? [];
  const fault = name === undefined ? "Write it like REGION=eu-west-1." : faultInValue(name, value);
  if (name === undefined || fault) throw new InvalidArgumentError(fault ?? "");
  return new Map(earlier).set(name, value);
}

function collectPool(name: string, earlier: Roll = []): Roll {
  return flagParser((given) => parseRoll([...earlier, given]))(name);
}

export const command = withSharedOptions(
  new Command("check")
    .description("judge an upgrade, a patch or a roll, and print its plan")
    .option(
      "--target <version>",
      "a minor such as 1.35, a patch such as 1.35.2, next or current",
      flagParser(parseTarget),
      "next",
    )
    .option(
      "--roll <pool>",
      "also give every node of this pool a new image or OS (repeats; all for every pool)",
      collectPool,
    )
    .addOption(outputOption("text", "json", "markdown", "html", "junit", "script"))
    .option("--info", "list the findings that need no action, and the rules that do not apply")
    .option("--scripts", "print each step's full script, not just its main command")
    .option("--fill <name=value>", "put a value in for a placeholder, such as REGION=eu-west-1 (repeats)", collectValue)
    .addOption(
      new Option(
        "--strategy <strategy>",
        `by default lockstep on ${LOCKSTEP_PLATFORMS.join(", ")} and self-hosted clusters that are not recognised, else fewest-drains`,
      ).choices(STRATEGIES),
    )
    .option("--manifests <path>", "also judge rendered manifests: a file, a folder or - (repeats)", collect)
    .option("--owner <name>", "list only this owner's findings, and base the exit code on them", ownerName)
    .option("--baseline <file>", "an earlier check -o json: only what is new since then decides the exit code")
    .option("--nodes-only", "skip rules that need more than nodes and the control plane's version")
    .option("--require-all", "make the verdict unknown if any rule lacks evidence, even one that only warns")
    .option("--strict", "exit 1 on a warning too"),
);

export const examples = [
  "skewboard check --target 1.36 -o markdown > ticket.md",
  "skewboard check --target current --roll general",
  "skewboard check --all-contexts --baseline accepted.json",
  "skewboard check --all-contexts --require-all --strict -o junit",
];
export const exitCodes = "0 ready, 1 blocked, 2 bad usage or an unreadable cluster, 3 unknown.";

export type CheckOptions = OptionsOf<typeof command>;

export async function run(options: CheckOptions): Promise<number> {
  keepHeapSmall();
  const { target, roll = [], strategy, nodesOnly = false, requireAll, strict = false, owner, output } = options;
  const manifests = options.manifests ? await (await import("./manifests")).openManifests(options) : [];
  const baseline = options.baseline === undefined ? null : await openBaseline(options.baseline);
  const { clusters, assessments, criteria } = await readClusters(options);
  refuseOwnerWithoutLabels(owner, criteria.ownerLabels);
  if (output === "script" && clusters.length > 1) {
    const hint = options.demo
      ? "The samples are several. To read their scripts, give --scripts instead."
      : "Choose one with --context, or give its files with -f.";
    throw badUsage("-o script is for one cluster.", hint);
  }
  if (clusters.length === 1) refuseDowngrade(target, assessments[0]?.cluster?.controlPlane);
  refuseUnknownPools(
    roll,
    assessments.map(({ cluster }) => cluster),
  );

  const question = { target, roll, strategy, nodesOnly, requireAll, manifests };
  const whole = await judgeEach(clusters, kindsNeeded(question, criteria), (assessment) =>
    readinessOf(assessment, question, criteria),
  );
  const compared = baseline ? eachAgainstBaseline(whole, baseline, owner ?? null) : whole;
  const results = compared.map((result) => forOwner(result, owner));
  const { fill = new Map<string, string>(), scripts, info } = options;
  for (const name of fill.keys()) {
    const isAsked = results.some(({ placeholders }) => placeholders.some((each) => each.name === name));
    if (!isAsked) note(`the plan has no ${name} to fill in.`);
  }
  const isLive = clusters.some(({ source }) => source.kind === "live");
  const paces = isLive ? await (await import("./roll-paces")).rollPacesOfEach(clusters, criteria) : [];
  const filled = results.map((result, index) => filledIn(withRollPaces(result, paces[index] ?? []), fill));

  if (output === "text") await print(checksText(filled, { ...layoutOf(process.stdout), scripts, info }));
  else if (output === "json") await printJson({ results: filled });
  else if (output === "junit") await print(toJunit(filled, strict));
  else if (output === "script") await print(filled.map(toPlanScript).join(""));
  else await print(RENDERERS[output].render(readinessReports(filled)));
  return exitCodeOf(results, strict);
}
