description: An unchanged Secret with stringData is reported as unchanged.
why: The live Secret has no stringData, so the manifest always seems to add it.
remedy: Write `data`, in base64.
tags: [idempotence]
steps:
  - apply: &words {apiVersion: v1, kind: Secret, metadata: {name: words}, stringData: {word: apple}}
    expect: created
  - apply: *words
    expect: unchanged
    reports: unchanged
