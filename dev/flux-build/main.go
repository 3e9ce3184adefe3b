// Command flux-build builds Kustomizations with Flux's own module, as kustomize-controller does.
//
// It reads one case from each line, as {"files": {PATH: TEXT}, "spec": SPEC}, and prints it with its "objects" or "error".
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/fluxcd/pkg/kustomize"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

type record struct {
	Name      string            `json:"name"`
	Kustomize bool              `json:"kustomize"`
	Files     map[string]string `json:"files"`
	Spec      map[string]any    `json:"spec"`
	Objects   []map[string]any  `json:"objects,omitempty"`
	Error     string            `json:"error,omitempty"`
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	for {
		var one record
		if err := in.Decode(&one); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if err := errors.Join(answer(&one), out.Encode(one)); err != nil {
			log.Fatal(err)
		}
	}
}

func answer(one *record) error {
	root, err := os.MkdirTemp("", "flux-build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	for path, text := range one.Files {
		path = filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	if one.Objects, err = build(root, one.Spec); err != nil {
		// The message names the temporary folder, so only the verdict is kept.
		one.Error = "refused"
	}
	return nil
}

func build(root string, spec map[string]any) (objects []map[string]any, err error) {
	kustomization := unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	folder := filepath.Join(root, "app")
	if _, err := kustomize.NewGenerator(root, kustomization).WriteFile(folder); err != nil {
		return nil, err
	}
	built, err := kustomize.SecureBuild(root, folder, false)
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		// A dry run takes only the inline variables, and so needs no cluster.
		if _, err := kustomize.SubstituteVariables(context.Background(), nil, kustomization, resource, kustomize.SubstituteWithDryRun(true)); err != nil {
			return nil, err
		}
		// The controller writes each object out before it applies it.
		if _, err := resource.AsYAML(); err != nil {
			return nil, err
		}
		object, err := resource.Map()
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}
