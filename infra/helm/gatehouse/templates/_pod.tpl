{{/* What the three kinds of pod share. Each template takes a list of the root context and the component. */}}

{{- define "gatehouse.podMetadata" -}}
{{- $own := get (first .).Values (last .) -}}
labels: {{- include "gatehouse.labels" (append . $own.podLabels) | nindent 2 }}
{{- with $own.podAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "gatehouse.podSpec" -}}
{{- $v := (first .).Values -}}
serviceAccountName: {{ $v.serviceAccount.name | default (include "gatehouse.name" .) | quote }}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
  {{- with $v.runAsUser }}
  runAsUser: {{ int64 . }}
  {{- end }}
  {{- with $v.runAsGroup }}
  runAsGroup: {{ int64 . }}
  fsGroup: {{ int64 . }}
  {{- end }}
{{- with $v.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" "initContainers" }}
{{- with get $v $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
volumes:
  - name: tmp
    emptyDir: { sizeLimit: 1Gi }
  {{- $authority := $v.certificateAuthority }}
  {{- if or $authority.configMap $authority.secret }}
  - name: authority
    projected:
      sources:
        - {{ if $authority.secret }}secret{{ else }}configMap{{ end }}:
            name: {{ or $authority.secret $authority.configMap | quote }}
            items: [{ key: {{ quote $authority.key }}, path: ca.crt }]
  {{- end }}
  {{- with $v.extraVolumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{- define "gatehouse.container" -}}
{{- $root := first . -}}
{{- $v := $root.Values -}}
{{- $version := ternary (printf "@%s" $v.image.digest) (printf ":%s" ($v.image.tag | default $root.Chart.AppVersion)) (ne $v.image.digest "") -}}
name: gatehouse
image: {{ print $v.image.repository $version | quote }}
imagePullPolicy: {{ $v.image.pullPolicy }}
env: {{- include "gatehouse.env" . | nindent 2 }}
resources: {{- toYaml (get $v (last .)).resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
volumeMounts:
  - { name: tmp, mountPath: /tmp }
  {{- if or $v.certificateAuthority.configMap $v.certificateAuthority.secret }}
  - { name: authority, mountPath: /etc/gatehouse/authority, readOnly: true }
  {{- end }}
  {{- with $v.extraVolumeMounts }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}
