$schema: http://json-schema.org/draft-07/schema#
title: reapply report
type: object
required: [format, results]
properties:
  format: {const: 1}
  versions: {type: object, additionalProperties: {type: string}}
  shards:
    description: Which shares of a run it holds, if not all.
    type: array
    items:
      type: object
      required: [tool, selection, index, count]
      properties: {tool: {type: string}, selection: {type: string}, index: {type: integer}, count: {type: integer}}
  results:
    type: array
    items:
      type: object
      required: [scenario, tool, kubernetes, status]
      properties:
        scenario: {type: string}
        tool: {type: string}
        kubernetes: {type: string}
        status: {enum: [passed, failed, unsupported, error]}
        step: {type: integer, minimum: 1}
        level: {enum: [core, careful], description: "The scenario's level, unless it has a limit."}
        details: {type: object, description: Written with --details. Its keys may change.}
