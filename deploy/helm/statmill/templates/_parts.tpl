{{/* The sites that are switched on, each with what follows from its location. */}}
{{- define "statmill.sites" -}}
{{- $sites := dict }}
{{- range $location, $values := .Values.sites }}
{{- if not (has $location (list "cloud" "onprem")) }}
{{- fail (printf "sites.%s is no site. There are cloud and onprem." $location) }}
{{- end }}
{{- if $values.enabled }}
{{- $restricted := eq $location "onprem" }}
{{- range $name := list "name" "storageUrl" }}
{{- $_ := required (printf "Set sites.%s.%s." $location $name) (get $values $name) }}
{{- end }}
{{- range $queue, $_ := $values.workers }}
{{- if not (has $queue (ternary (list "restricted") (list "cpu" "gpu") $restricted)) }}
{{- fail (printf "The site %s has no queue %s." $location $queue) }}
{{- end }}
{{- end }}
{{- $derived := dict
    "id" (printf "%s-%s" $.Release.Name $location)
    "location" $location
    "restricted" $restricted
    "scope" (ternary "ONPREM_" "" $restricted) }}
{{- $_ := set $sites $location (mergeOverwrite (deepCopy $values) $derived) }}
{{- end }}
{{- end }}
{{- toYaml $sites }}
{{- end }}

{{/* Takes the root and a component's name. */}}
{{- define "statmill.selector" -}}
app.kubernetes.io/name: statmill
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "statmill.podDefaults" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "statmill.containerDefaults" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{- define "statmill.memory" -}}
requests: { cpu: 100m, memory: {{ . }} }
limits: { memory: {{ . }} }
{{- end }}
