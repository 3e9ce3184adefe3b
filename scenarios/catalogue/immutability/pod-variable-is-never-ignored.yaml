description: A new value for a variable of a bare Pod is refused or arrives; it is not passed over with a success.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/98
why: A tool that patches only the few fields that a Pod lets change sends nothing, and reports an update.
remedy: Send the whole change and pass the server's error on, or use a Deployment.
tags: [immutability]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: example.com/web:1, env: [{name: MODE, value: fast}]}]}
    expect: created
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: example.com/web:1, env: [{name: MODE, value: slow}]}]}
    expect: [{error: may not change fields}, changed]
