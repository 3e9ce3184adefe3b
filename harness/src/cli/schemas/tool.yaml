$schema: http://json-schema.org/draft-07/schema#
title: reapply tool
type: object
additionalProperties: false
required: [name, apply]
properties:
  format: {const: 1}
  name: {type: string, minLength: 1}
  description: {type: string}
  apply: {$ref: "#/definitions/command"}
  version: {$ref: "#/definitions/command"}
  setup: {$ref: "#/definitions/command"}
  render: {$ref: "#/definitions/command"}
  import: {$ref: "#/definitions/command"}
  env: {type: object, additionalProperties: {type: [string, number, boolean]}}
  inherit-env: {type: [string, array], items: {type: string}, description: Variables to take over from the caller.}
  files: {type: object, additionalProperties: {type: string}, description: "A fixed scaffold in {work}."}
  manifests: {type: string, default: manifests, description: "Where in {work} {dir} lies."}
  capabilities: {type: [string, array], items: {type: string}}
  unsupported:
    description: What the tool does not claim to do.
    type: [string, array]
    items: {enum: [adopt, old-api-versions, crd-with-resources, generate-name, status]}
  outcomes:
    description: Regular expressions, tried on each line of output.
    type: object
    additionalProperties: false
    properties:
      created: {type: string}
      changed: {type: string}
      unchanged: {type: string}
      summary:
        description: The same, for lines that speak of the whole step.
        type: object
        additionalProperties: false
        properties: {created: {type: string}, changed: {type: string}, unchanged: {type: string}}
  timeout: {type: string, default: 30s}
definitions:
  command:
    description: A program and its arguments, with no shell. Takes {dir}, {file}, {work}, {namespace}, {kubeconfig}, {release} and {here}.
    type: array
    minItems: 1
    items: {type: [string, number, boolean]}
