package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/fluxcd/cli-utils/pkg/object"
	"github.com/fluxcd/pkg/ssa/utils"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// build passes the manifests through kustomize, as the controller does with every source.
// Unlike `targetNamespace`, namespace is given only to objects that name none.
func build(manifests, namespace string, mapper meta.RESTMapper) ([]*unstructured.Unstructured, error) {
	text, err := os.ReadFile(manifests)
	if err != nil {
		return nil, err
	}
	source := filesys.MakeFsInMemory()
	if err := errors.Join(
		source.WriteFile("/manifests.yaml", text),
		source.WriteFile("/kustomization.yaml", []byte("resources: [manifests.yaml]")),
	); err != nil {
		return nil, err
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(source, "/")
	if err != nil {
		return nil, fmt.Errorf("kustomize build failed: %w", err)
	}
	if text, err = built.AsYaml(); err != nil {
		return nil, fmt.Errorf("kustomize build failed: %w", err)
	}
	objects, err := utils.ReadObjects(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}

	crds := slices.DeleteFunc(slices.Clone(objects), func(o *unstructured.Unstructured) bool { return !utils.IsCRD(o) })
	for _, o := range objects {
		// The engine is left to refuse a kind that nobody knows.
		if scope, _ := object.LookupResourceScope(o, crds, mapper); scope != meta.RESTScopeRoot && o.GetNamespace() == "" {
			o.SetNamespace(namespace)
		}
	}
	return objects, nil
}
