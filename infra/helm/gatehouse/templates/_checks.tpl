{{/* A Kubernetes quantity, such as 500m or 1.5Gi, as a plain number. 0 if there is none. */}}
{{- define "gatehouse.quantity" -}}
{{- $units := dict "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- $text := toString (default 0 .) -}}
{{- $unit := regexFind "[A-Za-z]+$" $text -}}
{{- mulf (float64 (trimSuffix $unit $text)) (get $units $unit | default 1) -}}
{{- end }}

{{/* Refusals that the schema could not explain, or whose message would print a secret. All are reported at once. */}}
{{- define "gatehouse.checks" -}}
{{- $v := .Values -}}
{{- $faults := list -}}

{{- if not $v.image.repository -}}
  {{- $faults = append $faults "image.repository is not set. Build infra/Dockerfile, push the image, and name it here." -}}
{{- else if regexMatch "[:@][^/]*$" $v.image.repository -}}
  {{- $faults = append $faults "image.repository has a tag or a digest. Move it to image.tag or image.digest." -}}
{{- end -}}

{{- $ports := dict "GATEHOUSE_PORT" "api.port" "GATEHOUSE_WORKER_METRICS_PORT" "worker.port" -}}
{{- range $place, $env := dict "env" $v.env "api.env" $v.api.env "worker.env" $v.worker.env "migration.env" $v.migration.env -}}
  {{- range $name, $value := $env -}}
    {{- $isSecret := regexMatch "^GATEHOUSE_(DATABASE_URL|REDIS_URL)$|^GATEHOUSE_(\\w+_)?(KEY|TOKEN)$|PASSWORD$|^OTEL_\\w+_HEADERS$" $name -}}
    {{- $hasPassword := and (regexMatch "(?i)_(url|proxy|endpoint)$" $name) (regexMatch "^(\\w+://)?[^/]*@" (toString $value)) -}}
    {{- if or $isSecret $hasPassword -}}
      {{- $faults = append $faults (printf "%s.%s is a secret, and Helm stores and shows values. Put it in a Secret, and name it in secretEnv." $place $name) -}}
    {{- else if hasKey $ports $name -}}
      {{- $faults = append $faults (printf "%s.%s would not move the probes. Set %s instead." $place $name (get $ports $name)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $component := list "api" "worker" "migration" -}}
  {{- $secrets := include "gatehouse.secretEnv" (list $ $component) | fromJson -}}
  {{- range $name := list "GATEHOUSE_DATABASE_URL" "GATEHOUSE_REDIS_URL" -}}
    {{- if or (not (hasKey $secrets $name)) (dig $name "optional" false $secrets) -}}
      {{- $faults = append $faults (printf "secretEnv.%s cannot be removed or optional: pods cannot share the embedded store." $name) -}}
    {{- end -}}
  {{- end -}}
  {{- range $secrets -}}
    {{- if not .name -}}
      {{- $faults = append $faults "existingSecret is not set. Create a Secret with GATEHOUSE_DATABASE_URL, GATEHOUSE_REDIS_URL and GATEHOUSE_SECRET_KEY, and name it here." -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $component := list "api" "worker" -}}
  {{- $own := get $v $component -}}
  {{- if $own.autoscaling.enabled -}}
    {{- if gt (int $own.autoscaling.minReplicas) (int $own.autoscaling.maxReplicas) -}}
      {{- $faults = append $faults (printf "%s.autoscaling.minReplicas is above maxReplicas." $component) -}}
    {{- end -}}
    {{- if not (or ($own.resources.requests).cpu ($own.resources.limits).cpu) -}}
      {{- $faults = append $faults (printf "%s.autoscaling needs %s.resources.requests.cpu, of which its target is a percentage." $component $component) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- if and (eq (toString $v.api.processes) "auto") (not ($v.api.resources.limits).cpu) -}}
  {{- $faults = append $faults "api.processes: auto needs api.resources.limits.cpu, or it starts a process for every core of the node." -}}
{{- end -}}
{{- $cores := include "gatehouse.quantity" ($v.api.resources.limits).cpu | floor -}}
{{- $processes := eq (toString $v.api.processes) "auto" | ternary $cores $v.api.processes | int -}}
{{- $mebibytes := divf (include "gatehouse.quantity" ($v.api.resources.limits).memory) 1048576 | int -}}
{{- if and (gt $processes 1) $mebibytes (lt $mebibytes (mul $processes 384)) -}}
  {{- $faults = append $faults (printf "api.resources.limits.memory is too low for %d processes, which would be killed under load. Make it at least %dMi." $processes (mul $processes 384)) -}}
{{- end -}}
{{- if and $v.certificateAuthority.configMap $v.certificateAuthority.secret -}}
  {{- $faults = append $faults "certificateAuthority names both a configMap and a secret. Choose one." -}}
{{- end -}}
{{- if and $v.serviceAccount.name $v.serviceAccount.annotations -}}
  {{- $faults = append $faults "serviceAccount.annotations has no effect on the existing account in serviceAccount.name. Annotate that account itself." -}}
{{- end -}}
{{- if and $v.ingress.enabled (not $v.ingress.host) -}}
  {{- $faults = append $faults "ingress.enabled needs ingress.host." -}}
{{- end -}}
{{- if and $v.podMonitor.enabled $v.networkPolicy.enabled (not $v.networkPolicy.metricsFrom) -}}
  {{- $faults = append $faults "podMonitor.enabled needs networkPolicy.metricsFrom, or the policy keeps Prometheus from the workers." -}}
{{- end -}}

{{- if $faults -}}
  {{- fail (printf "\n- %s" (join "\n- " (uniq $faults))) -}}
{{- end -}}
{{- end }}
