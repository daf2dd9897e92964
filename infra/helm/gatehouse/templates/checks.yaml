{{- include "gatehouse.checks" . -}}
