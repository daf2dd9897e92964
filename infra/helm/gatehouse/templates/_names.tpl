{{/* Names and labels. A template that takes a list wants the root context and a component: api, worker or migration. */}}

{{/* Short enough for a component's name to follow, within the 63 characters of a label. */}}
{{- define "gatehouse.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-gatehouse" .Release.Name) (contains "gatehouse" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "gatehouse.name" -}}
{{ include "gatehouse.fullname" (first .) }}-{{ last . }}
{{- end }}

{{- define "gatehouse.releaseSelector" -}}
app.kubernetes.io/name: gatehouse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "gatehouse.selector" -}}
{{ include "gatehouse.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A third item holds more labels. None of the user's can replace a selector's. */}}
{{- define "gatehouse.labels" -}}
{{- $root := first . -}}
{{- $own := include "gatehouse.selector" (slice . 0 2) | fromYaml -}}
{{- $_ := set $own "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- $_ := set $own "helm.sh/chart" (printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_") -}}
{{- merge $own (index (append . dict) 2) $root.Values.commonLabels | toYaml -}}
{{- end }}

{{- define "gatehouse.metadata" -}}
name: {{ include "gatehouse.name" (slice . 0 2) }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "gatehouse.labels" . | nindent 2 }}
{{- end }}

{{/* Not pre-rollback: if that hook fails, Helm leaves the release pending and refuses every upgrade. */}}
{{- define "gatehouse.hook" -}}
helm.sh/hook: pre-install,pre-upgrade
{{- end }}

{{/* For what the migration job needs. A hook runs before the release's ordinary objects exist. */}}
{{- define "gatehouse.beforeMigration" -}}
{{ include "gatehouse.hook" . }}
helm.sh/hook-weight: "-1"
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
