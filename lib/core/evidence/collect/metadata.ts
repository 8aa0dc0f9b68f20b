// The part of the collect script that saves a MetadataKind.
import type { MetadataKind } from "../kind";
import { LAST_APPLIED } from "../kinds/api-writers";

/**
 * The kind that a collected file gives to an object's metadata. With its real kind, it would be mistaken for the whole
 * object.
 */
export const METADATA_KIND = "PartialObjectMetadata";

/**
 * kubectl starts the last-applied annotation with the apiVersion. Only this many characters are saved, which stops
 * before any of the user's values.
 */
const APPLIED_CHARACTERS = 56;

export function metadataLines({ lists, marker }: MetadataKind): string[] {
  const calls = lists.map(
    ({ resource, stableVersion, oldVersions }) =>
      `save_metadata ${resource} ${stableVersion ?? "none"} ${oldVersions.join(" ")}`,
  );
  return [calls.join(" &&\n    "), `mark ${marker}`];
}

/** A Go template for `"KEY":VALUE,` if the object has that key. */
function member(key: string, format: string = "%q"): string {
  return `{{if exists . "${key}"}},"${key}":{{printf "${format}" (index . "${key}")}}{{end}}`;
}

function appliedVersion(): string {
  const startsRight = `eq (printf "%.13s" (index . "${LAST_APPLIED}")) "{\\"apiVersion\\""`;
  const start = member(LAST_APPLIED, `%.${APPLIED_CHARACTERS}q`);
  return `{{if exists . "${LAST_APPLIED}"}}{{if ${startsRight}}}${start}{{end}}{{end}}`;
}

export function metadataFunction({ annotations }: MetadataKind): string {
  const saved = [...annotations.map((key) => member(key)), appliedVersion()];
  const entry = ["manager", "apiVersion", "time", "subresource"].map((key) => member(key));
  return `# save_metadata RESOURCE STABLE OLD... prints who wrote each object, and at which version. It lists the resource
# only if one of the old versions is served, and then at the newest version that is.
save_metadata() {
  resource=$1 stable=$2 newest=
  shift 2
  discovery=\${discovery:-$(kubectl get --raw /apis)} || return
  for version; do
    case $discovery in *"\\"$version\\""*) is_absent "$resource" "$version" || newest=$version ;; esac
  done
  if [ -z "$newest" ]; then return 0; fi
  if [ "$stable" != none ] && ! is_absent "$resource" "$stable"; then newest=$stable; fi
  get "$resource.\${newest#*/}.\${newest%/*}" -A -o go-template='{{range .items -}}
{"kind":"${METADATA_KIND}","objectKind":"{{.kind}}","metadata":{{with .metadata}}{"name":{{printf "%q" .name}}
  {{- ""}}${member("namespace")},"annotations":{"":""{{with .annotations}}
${saved.map((each) => `  {{- ""}}${each}`).join("\n")}
  {{- end}}},"managedFields":[{{range $at, $entry := .managedFields}}{{if $at}},{{end}}{"operation":"{{.operation}}"
${entry.map((each) => `  {{- ""}}${each}`).join("\n")}}
  {{- end}}]}{{end}}}
{{end}}'
}`;
}
