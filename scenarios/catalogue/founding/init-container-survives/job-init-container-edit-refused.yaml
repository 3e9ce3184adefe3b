description: Dropping a Job's init container is refused, on a server without the fault of 1.7.
tags: [founding, control, immutability]
steps:
  - apply: job-v1.yaml
    expect: created
  - apply: job-v2.yaml
    expect: {error: field is immutable}
