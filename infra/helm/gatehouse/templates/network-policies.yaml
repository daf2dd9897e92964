{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- range $component := list "api" "worker" "migration" }}
{{- $this := list $ $component }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "gatehouse.metadata" $this | nindent 2 }}
  {{- if eq $component "migration" }}
  annotations: {{- include "gatehouse.beforeMigration" $ | nindent 4 }}
  {{- end }}
spec:
  podSelector:
    matchLabels: {{- include "gatehouse.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if eq $component "api" }}
  ingress:
    - ports: [{ port: {{ $.Values.api.port }} }]
      {{- if $policy.apiFrom }}
      from: {{- concat $policy.apiFrom $policy.metricsFrom | toYaml | nindent 8 }}
      {{- end }}
  {{- else if and (eq $component "worker") $policy.metricsFrom }}
  ingress:
    - ports: [{ port: {{ $.Values.worker.port }} }]
      from: {{- toYaml $policy.metricsFrom | nindent 8 }}
  {{- end }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- with $policy.egress }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
{{- end }}
