{{- $this := list . "api" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "gatehouse.metadata" $this | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "gatehouse.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http, appProtocol: http }
