{{- if .Values.prometheusRule.enabled }}
{{- $groups := (.Files.Get "alerts.yaml" | fromYaml).groups }}
{{- if not $groups }}
  {{- fail "The chart's alerts.yaml is a symbolic link to infra/alerts.yaml, which this copy has lost. Put that file in its place." }}
{{- end }}
{{- /* One Prometheus may scrape several installations, so each rule reads this namespace alone, and its alerts say so. */}}
{{- $matcher := printf "${1}{namespace=%q, ${2}}" .Release.Namespace }}
{{- range $groups }}
  {{- range .rules }}
    {{- $_ := set . "expr" (regexReplaceAll "\\b((?:gatehouse|http_server)_\\w+)(?:\\{([^}]*)\\})?" .expr $matcher | replace ", }" "}") }}
    {{- $_ := set .labels "namespace" $.Release.Namespace }}
  {{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "gatehouse.metadata" (list . "alerts" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
