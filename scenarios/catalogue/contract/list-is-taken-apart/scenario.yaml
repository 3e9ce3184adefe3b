description: The items of a v1 List are applied as objects of their own.
why: List is a kind that only clients know; the server has no endpoint for it.
remedy: Apply each item.
tags: [contract]
level: core
steps:
  - apply: list.yaml
    expect: created
  - assert:
      - object: configmap/first
        fields:
          data.place: one
      - object: configmap/second
        fields:
          data.place: two
