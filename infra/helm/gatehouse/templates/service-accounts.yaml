{{- if not .Values.serviceAccount.name }}
{{- range $component := list "api" "worker" "migration" }}
{{- $hook := ternary (include "gatehouse.beforeMigration" $ | fromYaml) dict (eq $component "migration") }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "gatehouse.metadata" (list $ $component) | nindent 2 }}
  {{- with merge $hook $.Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
{{- end }}
