description: A Service whose manifest drops `ipFamilyPolicy` returns to the default.
why: The tool removes the field, and the server fills it in from the live Service, not from the default.
remedy: "Write `ipFamilyPolicy: SingleStack`."
tags: [removal, defaults, found-by-hunt]
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
  - assert:
      object: service/web
      fields:
        spec.ipFamilyPolicy: SingleStack
