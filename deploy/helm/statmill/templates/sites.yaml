{{- range $site := include "statmill.sites" . | fromYaml }}
{{- $flag := ternary (list "--restricted") (list) $site.restricted }}
{{- $code := dict "name" "code" "port" 4000 "command" (list
    "dagster" "api" "grpc" "-h" "0.0.0.0" "-p" "4000" "-m" (printf "statmill.locations.%s" $site.location)) }}
{{- $pages := dict "name" "pages" "port" 3001 "command" (concat (list
    "statmill" "ui" "--pages-only" "--only" $site.location "--host" "0.0.0.0" "--port" "3000") $flag) }}
{{- $metrics := dict "name" "metrics" "port" 9108 "resources" (include "statmill.memory" "256Mi" | fromYaml)
    "command" (concat (list "statmill" "metrics" "--host" "0.0.0.0" "--port" "9108") $flag) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $site.id }}
  annotations: {{ toJson $site.serviceAccountAnnotations }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $site.id }}
data:
  {{- /* A key may not hold a path. */}}
  {{- range $path, $text := $site.files }}
  {{ sha1sum $path | quote }}: {{ toJson $text }}
  {{- end }}
{{- range $component, $containers := dict "code" (list $code) "pages" (list $pages $metrics) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $site.id }}-{{ $component }}
spec:
  replicas: 1
  {{- include "statmill.sitePod" (dict "root" $ "site" $site "component" $component "containers" $containers) | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $site.id }}-{{ $component }}
spec:
  selector: {{- include "statmill.selector" (list $ (printf "%s-%s" $site.location $component)) | nindent 4 }}
  ports:
    {{- range $containers }}
    - { name: {{ .name }}, port: {{ .port }} }
    {{- end }}
{{- end }}
{{- end }}
