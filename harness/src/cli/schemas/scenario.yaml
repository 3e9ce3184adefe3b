$schema: http://json-schema.org/draft-07/schema#
title: reapply scenario
type: object
additionalProperties: false
required: [steps]
properties:
  format: {const: 1}
  description: {type: string, description: What the person wanted.}
  source: {type: string, description: The public report.}
  why: {type: string, description: Why tools fail it.}
  remedy: {type: string, description: What to do about it.}
  tags: {$ref: "#/definitions/texts"}
  kubernetes: {type: [string, number], description: "Pins a release, such as 1.21."}
  quirks: {$ref: "#/definitions/texts", description: Past server faults to turn on.}
  controllers: {type: boolean, default: false, description: "Collect garbage, roll out workloads and report their Pods ready."}
  mutations:
    description: What an injector's webhook would do to each new or changed object.
    anyOf: [{$ref: "#/definitions/mutation"}, {type: array, items: {$ref: "#/definitions/mutation"}}]
  requires: {$ref: "#/definitions/texts", description: "Capabilities that a tool needs, such as prune."}
  limit: {type: string, description: Why no tool can grant this wish.}
  level: {enum: [core, careful], default: careful, description: Who is expected to pass it.}
  may-recreate:
    description: Objects that a tool may delete and create again in order to change them; true for any.
    anyOf: [{type: boolean}, {$ref: "#/definitions/object"}, {type: array, items: {$ref: "#/definitions/object"}}]
  steps: {type: array, minItems: 1, items: {$ref: "#/definitions/step"}}
definitions:
  texts: {type: [string, array], items: {type: string}}
  object: {type: string, pattern: "^[^/]+/[^/]+$", description: "KIND[.VERSION.GROUP]/NAME, as kubectl takes it."}
  kind: {type: string, pattern: "^[^/]+$", description: "KIND[.VERSION.GROUP], as kubectl takes it."}
  manifests:
    description: A file, a folder, an object written in place, or a list of those.
    type: [string, object, array]
    items: {type: [string, object]}
  mutation:
    type: object
    additionalProperties: false
    required: [kind]
    oneOf: [{required: [merge]}, {required: [json]}, {required: [strategic]}]
    properties:
      kind: {type: string, description: "As a manifest has it, such as Deployment."}
      name: {type: string, description: Only the objects of this name.}
      selector: {type: string, description: "Only the objects whose labels match, such as inject=true."}
      operations: {anyOf: [{enum: [create, update]}, {type: array, minItems: 1, items: {enum: [create, update]}}]}
      merge: {type: object}
      json: {type: array, description: A failing test operation leaves the object alone.}
      strategic: {type: object}
  step:
    type: object
    additionalProperties: false
    oneOf:
      - required: [apply]
      - required: [create]
      - required: [replace]
      - required: [patch]
      - required: [delete]
      - required: [render]
      - required: [assert]
      - required: [fault]
    properties:
      apply: {$ref: "#/definitions/manifests"}
      create: {$ref: "#/definitions/manifests"}
      replace: {$ref: "#/definitions/manifests"}
      patch: {$ref: "#/definitions/patch"}
      delete: {type: [string, object, array], description: "KIND/NAME, {object, namespace}, manifests, or a list of those."}
      render: {type: string, description: The folder of an overlay.}
      assert:
        anyOf:
          - $ref: "#/definitions/assertion"
          - {type: array, minItems: 1, items: {$ref: "#/definitions/assertion"}}
      fault: {$ref: "#/definitions/fault"}
      release: {type: string, pattern: "^[a-z0-9][a-z0-9.-]*$", default: main}
      by: {type: string, description: The name of the tool that takes this step.}
      expect:
        description: What happens on the server.
        anyOf:
          - $ref: "#/definitions/effects"
          - {type: object, propertyNames: {$ref: "#/definitions/object"}, additionalProperties: {$ref: "#/definitions/effects"}}
      reports:
        description: What the tool claims.
        anyOf:
          - $ref: "#/definitions/claims"
          - {type: object, propertyNames: {$ref: "#/definitions/object"}, additionalProperties: {$ref: "#/definitions/claims"}}
  effect:
    anyOf:
      - enum: [succeeded, created, changed, unchanged, error]
      - type: object
        additionalProperties: false
        minProperties: 1
        maxProperties: 1
        properties: {error: {type: string}, warning: {type: string}}
  effects:
    anyOf:
      - $ref: "#/definitions/effect"
      - {type: array, minItems: 1, items: {$ref: "#/definitions/effect"}}
  claims:
    anyOf:
      - &claim {enum: [created, changed, unchanged]}
      - {type: array, minItems: 1, items: *claim}
  patch:
    type: object
    additionalProperties: false
    required: [object]
    oneOf: [{required: [merge]}, {required: [json]}, {required: [strategic]}, {required: [apply]}]
    properties:
      object: {$ref: "#/definitions/object"}
      namespace: {type: string}
      merge: {type: object}
      json: {type: array, items: {type: object, required: [op, path]}}
      strategic: {type: object}
      apply: {type: object}
      manager: {type: string, default: kubectl-patch}
      subresource: {type: string}
      force: {type: boolean, default: false}
  fault:
    description: Trouble for the `apply` that follows.
    type: object
    additionalProperties: false
    oneOf: [{required: [answer]}, {required: [meanwhile]}, {required: [discovery]}]
    properties:
      answer: {enum: [409, 410, 429, 500]}
      meanwhile:
        description: Another writer's step, taken just before the request.
        allOf: [{$ref: "#/definitions/step"}, {propertyNames: {enum: [create, replace, patch, delete]}}]
      discovery: {const: late, description: Leave new CRDs out of discovery.}
      object: {$ref: "#/definitions/object"}
      objects: {$ref: "#/definitions/kind"}
      namespace: {type: string}
      verbs:
        description: The default is every write.
        anyOf:
          - &verb {enum: [get, list, watch, create, update, patch, delete, deletecollection]}
          - {type: array, minItems: 1, items: *verb}
      times: {type: integer, minimum: 1, default: 1}
  assertion:
    type: object
    additionalProperties: false
    properties:
      object: {$ref: "#/definitions/object"}
      objects: {$ref: "#/definitions/kind"}
      selector: {type: string, description: "A label selector for `objects`, as kubectl takes it."}
      total: {type: integer, minimum: 0, description: How many `objects` there are. The default is at least one.}
      namespace: {type: string}
      rendered: {type: boolean, description: "Look at what was rendered, not at the server. The default right after `render`."}
      fields: {type: object, description: The value at each path.}
      absent: {$ref: "#/definitions/texts"}
      present: {$ref: "#/definitions/texts"}
      count: {type: object, additionalProperties: {type: integer, minimum: 0}}
      matches: {type: object, description: Part of the object; lists are matched by key.}
      owners: {type: object, additionalProperties: {$ref: "#/definitions/texts"}}
      gone: {type: [boolean, string]}
      never: {type: boolean, default: false, description: What it wishes away is meant never to have been there.}
      same-as-fresh: {const: true, description: The last apply gave what a fresh install gives.}
