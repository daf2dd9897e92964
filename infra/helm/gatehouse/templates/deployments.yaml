{{- range $component := list "api" "worker" }}
{{- $this := list $ $component }}
{{- $own := get $.Values $component }}
{{- $isApi := eq $component "api" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gatehouse.metadata" $this | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "gatehouse.selector" $this | nindent 6 }}
  strategy:
    {{- if $isApi }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
    {{- else }}
    # An old worker cannot finish the jobs of a tenant that a new version has written to, and jobs can wait.
    type: Recreate
    {{- end }}
  template:
    metadata: {{- include "gatehouse.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "gatehouse.podSpec" $this | nindent 6 }}
      # A process ends at most 25 seconds after SIGTERM, and the preStop hook counts against this too.
      terminationGracePeriodSeconds: {{ add 30 ($own.preStopSeconds | default 0) }}
      {{- with $.Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- $selector := dict "matchLabels" (include "gatehouse.selector" $this | fromYaml) }}
        {{- range . }}
        - {{- merge (deepCopy .) (dict "labelSelector" $selector "matchLabelKeys" (list "pod-template-hash")) | toYaml | nindent 10 }}
        {{- end }}
      {{- end }}
      containers:
        - {{- include "gatehouse.container" $this | nindent 10 }}
          {{- if $isApi }}
          args:
            - serve
            - --no-worker
            {{- if ne (toString $own.processes) "1" }}
            - --processes={{ $own.processes }}
            {{- end }}
          {{- else }}
          args: [worker]
          {{- end }}
          ports:
            - { name: http, containerPort: {{ $own.port }} }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          # It does not ask Postgres, so an outage restarts nothing.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          {{- if $isApi }}
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          {{- end }}
          {{- with $own.preStopSeconds }}
          lifecycle:
            preStop:
              sleep: { seconds: {{ . }} }
          {{- end }}
{{- end }}
