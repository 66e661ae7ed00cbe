{{- $sites := include "statmill.sites" . | fromYaml }}
{{- $instance := .Files.Get "dagster.yaml" | fromYaml }}
{{- $queues := dict }}
{{- $locations := list }}
{{- range $location, $site := $sites }}
{{- $_ := set $queues $location (get $instance.run_launcher.config.databases $location) }}
{{- $server := dict "host" (printf "%s-code" $site.id) "port" 4000 "location_name" $location }}
{{- $locations = append $locations (dict "grpc_server" $server) }}
{{- end }}
{{- $_ := set $instance.run_launcher.config "databases" $queues }}
{{- $files := dict "dagster.yaml" (toYaml $instance) "workspace.yaml" (toYaml (dict "load_from" $locations)) }}
{{- $selector := include "statmill.selector" (list . "dagster") }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dagster
data: {{- toYaml $files | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-dagster
spec:
  replicas: 1
  # Two daemons must never run at once.
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
        statmill/premises: {{ not (hasKey $sites "cloud") | quote }}
      annotations:
        checksum/files: {{ toJson $files | sha256sum }}
    spec:
      {{- include "statmill.podDefaults" . | nindent 6 }}
      containers:
        {{- /* Dagster's UI has no sign-in, so it is reached only by `kubectl port-forward`. */}}
        {{- range $name, $command := dict
            "webserver" (list "dagster-webserver" "--host" "127.0.0.1" "--port" "3000")
            "daemon" (list "dagster-daemon" "run") }}
        - name: {{ $name }}
          {{- include "statmill.containerDefaults" $ | nindent 10 }}
          command: {{ concat $command (list "--workspace" "/dagster/workspace.yaml") | toJson }}
          workingDir: /tmp
          resources: {{- include "statmill.memory" $.Values.dagster.memory | nindent 12 }}
          envFrom:
            - secretRef: { name: {{ $.Values.dagster.secret }} }
          env:
            - { name: DAGSTER_HOME, value: /dagster }
          volumeMounts:
            - { name: home, mountPath: /dagster }
            {{- range $file, $_ := $files }}
            - { name: files, mountPath: /dagster/{{ $file }}, subPath: {{ $file }} }
            {{- end }}
            - { name: tmp, mountPath: /tmp }
        {{- end }}
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: files, configMap: { name: {{ .Release.Name }}-dagster } }
