// The forms in which files give the control plane's version.
import * as z from "zod";
import { some, text } from "@/lib/core/evidence/fields";
import { reportedVersionSchema } from "@/lib/core/evidence/kinds/server";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { releasesOf } from "@/lib/core/platforms/openshift/releases";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, type Place } from "../refusals";
import { badField, type Fields } from "./objects";
import { isCutVersion, nextText, type Section } from "./section";

const START = /(?:Client|Kustomize|Server) Version:/;
/** `oc version` prints OpenShift's version as the server's, and Kubernetes' version on a line of its own. */
const OPENSHIFT = /(?:Client|Server) Version:\s+[45]\./;
/** The "v" is required, so that the Server Version of docker info is not taken for Kubernetes'. */
const GIT_VERSION = /^v[\w.+-]*/;
const GIT_VERSION_IN_INFO = /(?<=GitVersion: ?["“])v[\w.+-]+(?=["”])/;
const CUT_OFF = "the server's version is cut off.";

/** `kubectl version` as text, in the short form or the `version.Info{…}` of releases before 1.28. */
export function* readVersionText(first: Line, contents: Contents): Section {
  let label = "Server Version:";
  let line: Line | null = first;
  for (; line && (START.test(line.text) || line.text.includes(label)); line = yield* nextText()) {
    contents.recognised++;
    if (OPENSHIFT.test(line.text)) label = "Kubernetes Version:";
    if (!line.text.includes(label)) continue;
    let value = line.text.slice(line.text.indexOf(label) + label.length).trim();
    const isInfo = value.startsWith("version.Info{");
    if (isInfo && !GIT_VERSION_IN_INFO.test(value)) {
      const wrapped = yield* nextText();
      if (!wrapped || START.test(wrapped.text)) throw cutOff(line, CUT_OFF);
      value += wrapped.text.trim();
    }
    const gitVersion = (isInfo ? GIT_VERSION_IN_INFO : GIT_VERSION).exec(value)?.[0];
    if (gitVersion) addServer({ gitVersion }, line, contents);
    else contents.notice(line, "skipped a Server Version that is not a Kubernetes version.");
  }
  return line;
}

function addServer(version: ReportedVersion, place: Place, contents: Contents): void {
  if (isCutVersion(version.gitVersion)) throw cutOff(place, CUT_OFF);
  contents.addServer(structuredClone(version));
}

/**
 * The answer of /version. kubectl prints its own version in the same form, so one built for a desktop OS is not taken
 * as the server's.
 */
const SERVER_ANSWER = z.object({
  major: z.literal("1"),
  minor: text,
  gitVersion: text,
  platform: text.regex(/^linux\//).optional(),
});

export function isKubectlVersion(document: Fields): boolean {
  return "clientVersion" in document || "serverVersion" in document;
}

/** `kubectl version`, the answer of /version, or a support bundle's copy of it. Gives false for any other document. */
export function readVersionDocument(document: Fields, place: Place, contents: Contents): boolean {
  const isKubectls = isKubectlVersion(document);
  const answer = [document, document.info].find((each) => SERVER_ANSWER.safeParse(each).success);
  if (!isKubectls && !answer) return false;
  contents.recognised++;
  const server = isKubectls ? document.serverVersion : answer;
  if (server) {
    const { data: version, error } = reportedVersionSchema.safeParse(server);
    if (!version) throw badField("serverVersion", error.issues[0]?.path.join(".") || "content", place);
    addServer(version, place, contents);
  }
  return true;
}

const CLUSTER_VERSION = some({ status: some({ history: z.array(some({ state: text, version: text })) }) });
const MINORS = Array.from({ length: 100 }, (_, minor) => minor);

/** OpenShift's ClusterVersion, which is where a must-gather has the version. Gives false for any other object. */
export function readClusterVersion(object: Fields, kind: string, contents: Contents): boolean {
  if (kind !== "ClusterVersion" || !String(object.apiVersion).startsWith("config.openshift.io/")) return false;
  const history = CLUSTER_VERSION.safeParse(object).data?.status?.history ?? [];
  // The history is newest first. During an upgrade, the control plane may be at any release since the last completed.
  const completed = history.findIndex(({ state }) => state === "Completed");
  for (const { version = "" } of completed < 0 ? history : history.slice(0, completed + 1)) {
    const minor = MINORS.find((each) => releasesOf(each).some((release) => version.startsWith(`${release}.`)));
    if (minor !== undefined) contents.addServer({ gitVersion: `v1.${minor}` });
  }
  contents.recognised++;
  return true;
}
