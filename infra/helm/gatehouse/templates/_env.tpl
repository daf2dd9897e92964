{{/* A component's environment. Each template takes a list of the root context and the component. */}}

{{/* Its references to Secrets as JSON, with the defaults filled in. */}}
{{- define "gatehouse.secretEnv" -}}
{{- $v := (first .).Values -}}
{{- $references := dict -}}
{{- range list $v.secretEnv (get $v (last .)).secretEnv -}}
  {{- range $name, $given := . -}}
    {{- if kindIs "map" $given -}}
      {{- $_ := set $references $name (dict "name" ($given.name | default $v.existingSecret) "key" ($given.key | default $name) "optional" ($given.optional | default false)) -}}
    {{- else -}}
      {{- $_ := unset $references $name -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $references -}}
{{- end }}

{{- define "gatehouse.env" -}}
{{- $v := (first .).Values -}}
{{- $component := last . -}}
{{- $secrets := include "gatehouse.secretEnv" . | fromJson -}}
{{- $plain := dict -}}
{{- if eq $component "api" }}{{ $_ := set $plain "GATEHOUSE_PORT" $v.api.port }}{{ end -}}
{{- if eq $component "worker" }}{{ $_ := set $plain "GATEHOUSE_WORKER_METRICS_PORT" $v.worker.port }}{{ end -}}
{{- if $v.ingress.enabled }}{{ $_ := set $plain "GATEHOUSE_PUBLIC_URL" (printf "https://%s" $v.ingress.host) }}{{ end -}}
{{- if or $v.certificateAuthority.configMap $v.certificateAuthority.secret -}}
  {{- $_ := set $plain "NODE_EXTRA_CA_CERTS" "/etc/gatehouse/authority/ca.crt" -}}
{{- end -}}
{{- range list $v.env (get $v $component).env -}}
  {{- range $name, $value := . }}{{ $_ := set $plain $name $value }}{{ end -}}
{{- end -}}
- name: POD_NAME
  valueFrom:
    fieldRef: { fieldPath: metadata.name }
- name: NODE_IP
  valueFrom:
    fieldRef: { fieldPath: status.hostIP }
{{- range $name, $reference := $secrets }}
- name: {{ $name | quote }}
  valueFrom:
    secretKeyRef: {{- toYaml $reference | nindent 6 }}
{{- end }}
{{- range $name, $value := $plain }}
{{- if not (or (hasKey $secrets $name) (kindIs "invalid" $value)) }}
- name: {{ $name | quote }}
  {{- /* Helm reads numbers as floats, and would print a million as 1e+06. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end }}
{{- end }}
