{{- if .Values.podMonitor.enabled }}
{{- /* Not a ServiceMonitor, since workers have no Service. */}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "gatehouse.metadata" (list . "metrics" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "gatehouse.releaseSelector" . | nindent 6 }}
  podMetricsEndpoints:
    - { port: http, path: /metrics, interval: {{ .Values.podMonitor.interval }} }
{{- end }}
