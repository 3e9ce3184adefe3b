description: An object that names a namespace goes there, and its namesake goes to the default one.
why: A tool that tells objects apart by kind and name alone, or that overrides the namespace, writes one over the other.
remedy: Identify an object by group, kind, namespace and name.
tags: [contract]
level: core
steps:
  - create: {apiVersion: v1, kind: Namespace, metadata: {name: reapply-elsewhere}}
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {place: here}}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: reapply-elsewhere}
        data: {place: there}
  - assert:
      - object: configmap/settings
        fields:
          data.place: here
      - object: configmap/settings
        namespace: reapply-elsewhere
        fields:
          data.place: there
