{{- range $component := list "api" "worker" }}
{{- $this := list $ $component }}
{{- with (get $.Values $component).disruptionBudget }}
{{- if .enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "gatehouse.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ .maxUnavailable }}
  # No API pod is ready while Postgres is away, which must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "gatehouse.selector" $this | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
