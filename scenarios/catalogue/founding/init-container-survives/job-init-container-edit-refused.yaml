description: Dropping a Job's init container is refused, on a server without the fault of 1.7.
why: A tool that sends no removal, or that hides the server's refusal, reports a success that changed nothing.
remedy: Send the removal, and pass the server's error on.
tags: [founding, control, immutability]
steps:
  - apply: job-v1.yaml
    expect: created
  - apply: job-v2.yaml
    expect: {error: field is immutable}
