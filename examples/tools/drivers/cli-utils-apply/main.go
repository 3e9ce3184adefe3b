// Command cli-utils-apply applies a file of manifests with the applier of sigs.k8s.io/cli-utils, the library behind
// `kpt live apply` and Config Sync. It applies client-side, prunes, and adopts objects that are in no other inventory.
//
//	cli-utils-apply NAME NAMESPACE MANIFESTS
//
// The inventory is the ConfigMap NAME-inventory in NAMESPACE.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/kubectl/pkg/cmd/util"
	"sigs.k8s.io/cli-utils/pkg/apply"
	"sigs.k8s.io/cli-utils/pkg/apply/event"
	"sigs.k8s.io/cli-utils/pkg/common"
	"sigs.k8s.io/cli-utils/pkg/inventory"
	"sigs.k8s.io/cli-utils/pkg/kstatus/polling/statusreaders"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/cli-utils/pkg/kstatus/watcher"
	"sigs.k8s.io/cli-utils/pkg/manifestreader"
	"sigs.k8s.io/cli-utils/pkg/object"

	"reapply/drivers/pinned"
)

func main() {
	pinned.AnswerVersion("sigs.k8s.io/cli-utils")
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: cli-utils-apply NAME NAMESPACE MANIFESTS")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, name, namespace, manifests string) error {
	factory, err := connect()
	if err != nil {
		return err
	}
	objects, err := read(factory, manifests, namespace)
	if err != nil {
		return err
	}
	applier, err := newApplier(factory)
	if err != nil {
		return err
	}
	record := &unstructured.Unstructured{}
	record.SetAPIVersion("v1")
	record.SetKind("ConfigMap")
	record.SetNamespace(namespace)
	record.SetName(name + "-inventory")
	record.SetLabels(map[string]string{common.InventoryLabel: name})
	return follow(applier.Run(ctx, inventory.WrapInventoryInfoObj(record), objects, apply.ApplierOptions{
		ServerSideOptions: common.ServerSideOptions{FieldManager: common.DefaultFieldManager},
		InventoryPolicy:   inventory.PolicyAdoptIfNoInventory,
		ReconcileTimeout:  10 * time.Second,
		// With no controllers, an object that has a finalizer never goes.
		PruneTimeout: 3 * time.Second,
	}))
}

// connect takes its cluster from KUBECONFIG alone.
func connect() (util.Factory, error) {
	kubeconfig := os.Getenv("KUBECONFIG")
	if kubeconfig == "" {
		return nil, errors.New("KUBECONFIG is not set")
	}
	rest.SetDefaultWarningHandler(rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{Deduplicate: true}))
	flags := genericclioptions.NewConfigFlags(true).WithWrapConfigFn(func(config *rest.Config) *rest.Config {
		config.QPS = -1
		return config
	})
	flags.KubeConfig = &kubeconfig
	return util.NewFactory(flags), nil
}

func read(factory util.Factory, manifests, namespace string) ([]*unstructured.Unstructured, error) {
	mapper, err := factory.ToRESTMapper()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(manifests)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options := manifestreader.ReaderOptions{Mapper: mapper, Namespace: namespace}
	return (&manifestreader.StreamManifestReader{ReaderName: manifests, Reader: file, ReaderOptions: options}).Read()
}

func newApplier(factory util.Factory) (*apply.Applier, error) {
	inventories, err := inventory.ClusterClientFactory{StatusPolicy: inventory.StatusPolicyNone}.NewClient(factory)
	if err != nil {
		return nil, err
	}
	client, err := factory.DynamicClient()
	if err != nil {
		return nil, err
	}
	mapper, err := factory.ToRESTMapper()
	if err != nil {
		return nil, err
	}
	statuses := watcher.NewDefaultStatusWatcher(client, mapper)
	statuses.StatusReader = statusreaders.NewGenericStatusReader(mapper, readiness)
	return apply.NewApplierBuilder().WithFactory(factory).WithInventoryClient(inventories).WithStatusWatcher(statuses).Build()
}

// readiness waits for CRDs and deletions alone, since no Pod ever runs where scenarios are played.
func readiness(live *unstructured.Unstructured) (*status.Result, error) {
	if object.IsCRD(live) || live.GetDeletionTimestamp() != nil {
		return status.Compute(live)
	}
	return &status.Result{Status: status.CurrentStatus}, nil
}

// follow prints what became of each object. As in the library's own command, an object that is skipped is no failure.
func follow(events <-chan event.Event) error {
	var failures []error
	tell := func(action string, id object.ObjMetadata, result fmt.Stringer, failed bool, reason error) {
		line := fmt.Sprintf("%s/%s %s %s", id.GroupKind.Kind, id.Name, action, result)
		switch {
		case failed:
			failures = append(failures, fmt.Errorf("%s: %w", line, reason))
		case reason != nil:
			fmt.Fprintf(os.Stderr, "%s: %v\n", line, reason)
		default:
			fmt.Println(line)
		}
	}
	for e := range events {
		switch e.Type {
		case event.ErrorType:
			failures = append(failures, e.ErrorEvent.Err)
		case event.ApplyType:
			applied := e.ApplyEvent
			tell("apply", applied.Identifier, applied.Status, applied.Status == event.ApplyFailed, applied.Error)
		case event.PruneType:
			pruned := e.PruneEvent
			tell("prune", pruned.Identifier, pruned.Status, pruned.Status == event.PruneFailed, pruned.Error)
		}
	}
	return errors.Join(failures...)
}
