description: After a key of stringData is renamed, the Secret no longer holds the old key.
source: https://github.com/kubernetes/kubernetes/issues/108008
why: The server moves stringData into data, so the tool removes the key from a field that was never stored.
remedy: Write `data`, in base64.
tags: [removal]
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: words}, stringData: {old: apple}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: words}, stringData: {new: apple}}
  - assert:
      object: secret/words
      fields:
        data: {new: YXBwbGU=}
