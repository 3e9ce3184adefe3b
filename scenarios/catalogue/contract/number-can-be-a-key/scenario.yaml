description: A ConfigMap whose key is an unquoted port number applies.
source: https://github.com/kubernetes/ingress-nginx/pull/11052
why: >-
  YAML reads the key as an integer, and JSON has only strings for keys. kubectl converts it, and other tools give up.
remedy: Quote the key.
tags: [contract]
steps:
  - apply: ports.yaml
  - assert:
      object: configmap/tcp-services
      fields:
        data: {"9000": "web/example:8080"}
