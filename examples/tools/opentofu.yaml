name: opentofu
description: OpenTofu with one kubernetes_manifest of the provider hashicorp/kubernetes for each object
version: [tofu, version]
# conda-forge puts the provider beside tofu's folder. With -plugin-dir, no registry is asked.
setup: [sh, -c, 'tofu init -plugin-dir "$(dirname "$(realpath "$(command -v tofu)")")/../plugins"']
apply: [tofu, apply, -auto-approve, -concise, "-state={release}.tfstate"]
import:
  - sh
  - -c
  - |
    case $2 in Namespace) resource=namespaces ;; *) resource=objects ;; esac
    exec tofu import "-state=$0.tfstate" "kubernetes_manifest.${resource}[\"$2/$3/$4\"]" "apiVersion=$1,kind=$2,namespace=$3,name=$4"
  - "{release}"
  - "{api-version}"
  - "{kind}"
  - "{object-namespace}"
  - "{name}"
capabilities: [prune]
# The provider needs each schema while it plans, tracks an object by its name, and applies server-side.
unsupported: [crd-with-resources, generate-name, status, old-api-versions]
env:
  KUBE_CONFIG_PATH: "{kubeconfig}"
  TF_VAR_file: "{file}"
  TF_VAR_namespace: "{namespace}"
  TF_INPUT: "0"
  TF_CLI_ARGS: -no-color
  TF_DISABLE_PLUGIN_TLS: "1"
  TF_CLI_CONFIG_FILE: "{work}/tofurc"
  CHECKPOINT_DISABLE: "1"
files:
  tofurc: "disable_checkpoint = true\n"
  main.tf: |
    terraform {
      required_providers {
        kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
      }
    }
    variable "file" {}
    variable "namespace" {}
    locals {
      # The provider's reader refuses a List.
      documents = flatten([for text in [file(var.file)] : try(
        provider::kubernetes::manifest_decode_multi(text),
        [for part in split("\n---", "\n${text}") : yamldecode(part) if trimspace(part) != ""],
      ) if trimspace(text) != ""])
      objects   = flatten([for document in local.documents : try(flatten(document.items), [document])])
      cluster_scoped = [
        "APIService", "ClusterRole", "ClusterRoleBinding", "CSIDriver", "CustomResourceDefinition", "IngressClass",
        "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass", "RuntimeClass",
        "StorageClass", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
      ]
      placed = [for object in local.objects : merge(object, {
        metadata = merge({ for key in ["namespace"] : key => var.namespace if !contains(local.cluster_scoped, object.kind) }, object.metadata)
      })]
      by_name = { for object in local.placed : "${object.kind}/${try(object.metadata.namespace, "")}/${object.metadata.name}" => object }
    }
    resource "kubernetes_manifest" "namespaces" {
      for_each = { for name, object in local.by_name : name => object if object.kind == "Namespace" }
      manifest = each.value
      # With no controllers, an object that has a finalizer never goes.
      timeouts { delete = "10s" }
    }
    resource "kubernetes_manifest" "objects" {
      for_each   = { for name, object in local.by_name : name => object if object.kind != "Namespace" }
      manifest   = each.value
      depends_on = [kubernetes_manifest.namespaces]
      timeouts { delete = "10s" }
    }
outcomes:
  created: ': Creation complete'
  changed: ': Modifications complete'
  summary:
    unchanged: '^Apply complete!'
timeout: 60s
