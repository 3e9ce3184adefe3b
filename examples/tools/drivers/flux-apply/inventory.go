package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/fluxcd/cli-utils/pkg/object"
	"github.com/fluxcd/pkg/ssa"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// An inventory lists the objects of a Kustomization.
type inventory []entry

type entry struct {
	ID      object.ObjMetadata
	Version string
}

// inventoryOf lists the objects with which the engine has dealt.
func inventoryOf(changes *ssa.ChangeSet) (dealtWith inventory) {
	for _, change := range changes.Entries {
		if change.Action != ssa.UnknownAction {
			dealtWith = append(dealtWith, entry{change.ObjMetadata, change.GroupVersion})
		}
	}
	return dealtWith
}

func readInventory(file string) (stored inventory, err error) {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &stored)
	return stored, err
}

func (i inventory) write(file string) error {
	text, err := json.Marshal(i)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

// without ignores versions: an object that moves to another one is the same object.
func (i inventory) without(other inventory) inventory {
	return slices.DeleteFunc(slices.Clone(i), func(mine entry) bool {
		return slices.ContainsFunc(other, func(theirs entry) bool { return mine.ID == theirs.ID })
	})
}

func (i inventory) objects() (objects []*unstructured.Unstructured) {
	for _, entry := range i {
		o := &unstructured.Unstructured{}
		o.SetGroupVersionKind(entry.ID.GroupKind.WithVersion(entry.Version))
		o.SetNamespace(entry.ID.Namespace)
		o.SetName(entry.ID.Name)
		objects = append(objects, o)
	}
	return objects
}
