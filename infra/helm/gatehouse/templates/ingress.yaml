{{- with .Values.ingress }}
{{- if .enabled }}
{{- $this := list $ "api" }}
{{- /* An Ingress cannot refuse a path, so this lists all but /metrics. A test holds the lists to the server's routes. */}}
{{- $api := list "/v1" "/docs" "/healthz" "/readyz" }}
{{- $console := list "/assets" "/inbox" "/overview" "/decisions" "/sessions" "/discrepancies" "/playground" "/policy" "/monitoring" "/suggestions" "/exports" "/agents" "/access" "/device" }}
{{- /* Some controllers allow a dot only in this type of path. */}}
{{- $files := list "/openapi.json" "/policy.schema.json" "/gatehouse-agent.tgz" "/gatehouse-agent.tgz.sha256" }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "gatehouse.metadata" $this | nindent 2 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          {{- range $type, $paths := dict "Exact" (list "/") "Prefix" (concat $api $console) "ImplementationSpecific" $files }}
          {{- range $paths }}
          - path: {{ . }}
            pathType: {{ $type }}
            backend:
              service: { name: {{ include "gatehouse.name" $this }}, port: { name: http } }
          {{- end }}
          {{- end }}
{{- end }}
{{- end }}
