// The part of the collect script that turns its table of fields into Go templates, which kubectl runs to print JSON.
import { READ_FLAGS } from "../free-text";

const isFlag = READ_FLAGS.map((flag) => `(eq (printf "%.${flag.length + 1}s" .) "${flag}=")`).join(" ");
const isBareFlag = `eq . ${READ_FLAGS.map((flag) => `"${flag}"`).join(" ")}`;

export const TEMPLATE_FUNCTIONS: string = `# Prints the Go templates that the others are built from.
basics() {
  printf %s '
{{- define "all"}}{{$type := printf "%T" .}}{{$comma := ""}}
  {{- if eq $type "string" "bool" "int64" "float64"}}{{printf "%#v" .}}
  {{- else if eq $type "<nil>"}}null
  {{- else if eq $type "[]interface {}"}}[{{range .}}{{$comma}}{{$comma = ","}}{{template "all" .}}{{end}}]
  {{- else}}{ {{- range $key, $value := .}}{{$comma}}{{$comma = ","}}
    {{- printf "%q" $key}}:{{template "all" $value}}{{end}}}{{end}}{{end}}
{{- define "outline"}}{{$type := printf "%T" .}}
  {{- if eq $type "[]interface {}"}}[]{{else if eq $type "map[string]interface {}"}}{}
  {{- else}}{{template "all" .}}{{end}}{{end}}
{{- define "outline[]"}}[{{range $at, $item := .}}{{if $at}},{{end}}{{template "outline" $item}}{{end}}]{{end}}
{{- define "flags"}}{{$comma := ""}}{{$isValue := false}}[{{range .}}
  {{- if or $isValue (${isBareFlag}) ${isFlag}}}
  {{- $comma}}{{$comma = ","}}{{printf "%q" .}}{{end}}{{$isValue = ${isBareFlag}}}{{end}}]{{end}}'
}

# keep NAME FIELD... prints a template that writes those fields of an object, and one for a list of such objects.
keep() {
  name=$1 named='""'
  shift
  printf '{{define "%s[]"}}[{{range $at, $item := .}}{{if $at}},{{end}}' "$name"
  printf '{{template "%s" $item}}{{end}}]{{end}}{{define "%s"}}{{$c := ""}}{{"{"}}' "$name" "$name"
  for field; do
    key=\${field%=*} template=all
    case $field in *=*) template=\${field#*=} ;; esac
    case $key in
      *'*')
        key=\${key%?}
        printf '{{range $k, $v := .}}{{if eq $k %s}}' "$named"
        printf '{{else if eq (printf "%%.%ds" $k) "%s"}}' "\${#key}" "$key"
        printf '{{$c}}{{$c = ","}}{{printf "%%#v" $k}}:{{template "%s" $v}}{{end}}{{end}}' "$template"
        ;;
      *)
        named="$named \\"$key\\""
        printf '{{if exists . "%s"}}{{$c}}{{$c = ","}}"%s":' "$key" "$key"
        printf '{{template "%s" index . "%s"}}{{end}}' "$template" "$key"
        ;;
    esac
  done
  printf '}{{end}}'
}`;
