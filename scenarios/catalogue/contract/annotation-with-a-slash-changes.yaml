description: An annotation whose key has a slash takes a new value.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/37
why: In the path of a JSON patch, a slash that is not escaped starts another level.
remedy: Write the slash as ~1, or send a merge patch.
tags: [contract]
level: core
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {example.com/protocol: tcp}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {example.com/protocol: http}}}
  - assert:
      object: configmap/settings
      fields:
        metadata.annotations["example.com/protocol"]: http
