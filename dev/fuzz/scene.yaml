apiVersion: apps/v1
kind: Deployment
metadata: {name: a, labels: {a: b}, finalizers: [a.b/c]}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      containers: [{name: a, image: a, env: [{name: A}, {name: B}], ports: [{containerPort: 80}]}]
      volumes: [{name: v, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {ports: [{port: 80}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ws.a.b}
spec:
  group: a.b
  scope: Cluster
  names: {kind: W, plural: ws}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: A, type: string, jsonPath: .spec.a}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              x-kubernetes-validations: [{rule: "self.a != 'b'"}]
              properties:
                a: {type: string, default: a, pattern: "^a", maxLength: 9}
                l: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: integer}}
---
apiVersion: a.b/v1
kind: W
metadata: {name: a}
spec: {l: [1, 2]}
