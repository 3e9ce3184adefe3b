description: An annotation left without a value does not take the other annotations with it.
source: https://github.com/kubernetes/kubernetes/issues/129176
why: A client that reads annotations as a map of strings can fail on the null and carry on with none.
remedy: 'Quote an empty value as "".'
tags: [removal]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {team: web, note: temporary}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {team: web, note: null}}}
  - assert:
      object: configmap/settings
      fields:
        metadata.annotations.team: web
