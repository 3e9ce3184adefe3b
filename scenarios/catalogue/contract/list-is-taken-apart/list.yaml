apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {place: one}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {place: two}}
