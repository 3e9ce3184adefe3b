description: Both tools create a ConfigMap.
tags: [plain]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
    expect: created
