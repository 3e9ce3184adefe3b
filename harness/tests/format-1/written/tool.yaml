name: helm
description: helm upgrade --install of a chart that holds the manifests, with Helm 3 or 4
version: [helm, version, --short]
apply: [helm, upgrade, --install, "{release}", "{work}/chart", --namespace, "{namespace}"]
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: scenario
    version: 1.0.0
  # The manifests are not templates, so that {{ }} in them stays text.
  chart/templates/objects.yaml: |
    {{- range $path, $_ := .Files.Glob "objects/*" }}
    ---
    {{ $.Files.Get $path }}
    {{- end }}
manifests: chart/objects
capabilities: [prune]
# No outcomes: Helm does not say what it did to each object.
timeout: 60s
