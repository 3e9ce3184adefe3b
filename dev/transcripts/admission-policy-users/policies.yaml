apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: limits.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Limit, plural: limits}
  versions:
  - {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object, properties: {most: {type: integer, default: 3}}}}}
  - {name: v2, served: true, storage: false, schema: *schema}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owners}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {guarded: "yes"}}
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [namespaces, secrets, pods/eviction]}
  validations:
  - expression: authorizer.requestResource.check('guard').allowed()
    messageExpression: "'%s may not %s %s in %s'.format([[request.userInfo.username] + request.userInfo.groups, request.operation, request.kind.kind, request.name])"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owners}
spec: {policyName: owners, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: versions}
spec:
  paramKind: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
  matchConstraints:
    resourceRules:
    - {apiGroups: [example.com], apiVersions: [v2], operations: [CREATE], resources: [limits], scope: Cluster}
  validations:
  - expression: object.most <= params.value
    messageExpression: "'%s'.format([[object.apiVersion, params.apiVersion, string(params.value), request.requestKind.version]])"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: versions}
spec: {policyName: versions, validationActions: [Warn], paramRef: {name: first, parameterNotFoundAction: Allow}}
