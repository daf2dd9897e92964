{{- range $component := list "api" "worker" }}
{{- $this := list $ $component }}
{{- with (get $.Values $component).autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "gatehouse.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "gatehouse.name" $this }} }
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    # Not the whole pod's, which a sidecar would dilute.
    - type: ContainerResource
      containerResource:
        name: cpu
        container: gatehouse
        target: { type: Utilization, averageUtilization: {{ .targetCPUUtilization }} }
{{- end }}
{{- end }}
{{- end }}
