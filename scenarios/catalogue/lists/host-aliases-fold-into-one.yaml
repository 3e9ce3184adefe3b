description: After two hostAliases for one address are folded into one entry, both names remain.
source: https://github.com/kubernetes/kubernetes/issues/91670
why: The list is keyed by ip, so deleting one entry deletes both; server-side apply refuses the first manifest.
remedy: List each address once from the start, or apply the folded manifest twice.
tags: [lists, duplicates]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1}
            hostAliases: [{ip: "192.0.2.1", hostnames: [db]}, {ip: "192.0.2.1", hostnames: [cache]}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1}
            hostAliases: [{ip: "192.0.2.1", hostnames: [db, cache]}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.hostAliases: [{ip: "192.0.2.1", hostnames: [db, cache]}]
