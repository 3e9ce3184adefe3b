format: 1
description: The upgrade drops data.dropped of configmap/settings, so it goes.
tags:
- left-behind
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
  - assert:
      absent:
      - data.dropped
      object: configmap/settings
