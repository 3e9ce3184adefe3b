format: 1
description: Applying the same manifests again leaves deployment.apps/web unchanged,
  and says so.
tags:
- never-settles
kubernetes: "1.34"
steps:
  - create:
    - apiVersion: v1
      data:
        dropped: b
        kept: a
      kind: ConfigMap
      metadata:
        name: settings
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - env:
              - name: KEPT
                value: a
              - name: DROPPED
                value: b
              image: example.com/web:1
              name: web
  - apply:
    - apiVersion: v1
      data:
        kept: a
      kind: ConfigMap
      metadata:
        name: settings
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - env:
              - name: KEPT
                value: a
              image: example.com/web:1
              name: web
  - apply:
    - apiVersion: v1
      data:
        kept: a
      kind: ConfigMap
      metadata:
        name: settings
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - env:
              - name: KEPT
                value: a
              image: example.com/web:1
              name: web
    reports:
      deployment.v1.apps/web: unchanged
