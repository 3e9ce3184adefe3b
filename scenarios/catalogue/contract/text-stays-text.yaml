description: Values that look like templates, numbers, booleans or document markers are stored as written.
why: A tool that expands variables, splits on `---`, or writes YAML back without its quotes alters the values.
remedy: Parse manifests with a YAML parser, and send JSON.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        template: "{{ .Values.name }}"
        shell: ${HOME} $(date)
        answer: "yes"
        mode: "0755"
        version: "1.10"
        markup: '<a href="x">&</a>'
        greeting: grüß 你好
        documents: "one\n---\ntwo\n"
  - assert:
      object: configmap/settings
      fields:
        data:
          template: "{{ .Values.name }}"
          shell: ${HOME} $(date)
          answer: "yes"
          mode: "0755"
          version: "1.10"
          markup: '<a href="x">&</a>'
          greeting: grüß 你好
          documents: "one\n---\ntwo\n"
