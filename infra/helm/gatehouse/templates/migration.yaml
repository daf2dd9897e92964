{{- $this := list . "migration" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "gatehouse.metadata" $this | nindent 2 }}
  annotations:
    {{- include "gatehouse.hook" . | nindent 4 }}
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: {{ .Values.migration.backoffLimit }}
  activeDeadlineSeconds: {{ int64 .Values.migration.activeDeadlineSeconds }}
  # Its log can be read for a day. Helm does not remove a hook with the release.
  ttlSecondsAfterFinished: 86400
  template:
    metadata: {{- include "gatehouse.podMetadata" $this | nindent 6 }}
    spec:
      {{- include "gatehouse.podSpec" $this | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{- include "gatehouse.container" $this | nindent 10 }}
          args:
            - migrate
            {{- if .Values.migration.distribute }}
            - --distribute
            {{- end }}
            {{- with .Values.migration.serviceRole }}
            - {{ printf "--service-role=%s" . | quote }}
            {{- end }}
