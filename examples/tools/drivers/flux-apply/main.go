// Command flux-apply reconciles a file of manifests with Flux's apply engine and the options that
// kustomize-controller gives it for a Kustomization with `prune: true`.
//
//	flux-apply NAME NAMESPACE MANIFESTS INVENTORY
//
// NAME and NAMESPACE are the Kustomization's. The file INVENTORY stands in for its status.inventory.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/clusterreader"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"reapply/drivers/pinned"
)

const (
	manager = "kustomize-controller"
	group   = "kustomize.toolkit.fluxcd.io"
	// The controller reconciles again after any failure, for ever.
	attempts = 5
)

func main() {
	pinned.AnswerVersion("github.com/fluxcd/pkg/ssa")
	if len(os.Args) != 5 {
		fmt.Fprintln(os.Stderr, "usage: flux-apply NAME NAMESPACE MANIFESTS INVENTORY")
		os.Exit(2)
	}
	var err error
	for range attempts {
		if err = reconcile(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err == nil {
			return
		}
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func reconcile(ctx context.Context, name, namespace, manifests, inventoryFile string) error {
	resources, err := connect()
	if err != nil {
		return err
	}
	before, err := readInventory(inventoryFile)
	if err != nil {
		return err
	}
	objects, err := build(manifests, namespace, resources.Client().RESTMapper())
	if err != nil {
		return err
	}
	resources.SetOwnerLabels(objects, name, namespace)
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}
	applied, err := resources.ApplyAllStaged(ctx, objects, applyOptions())
	fmt.Println(applied)
	if err != nil {
		return err
	}

	now := inventoryOf(applied)
	stale := before.without(now)
	pruned, pruneErr := resources.DeleteAll(ctx, stale.objects(), ssa.DeleteOptions{
		PropagationPolicy: metav1.DeletePropagationBackground,
		Inclusions:        resources.GetOwnerLabels(name, namespace),
		Exclusions: map[string]string{
			group + "/prune":     "disabled",
			group + "/reconcile": "disabled",
			group + "/ssa":       "Ignore",
		},
	})
	fmt.Println(pruned)
	// What could not be deleted stays in the inventory, so that the next run tries again.
	now = append(now, stale.without(inventoryOf(pruned))...)
	return errors.Join(pruneErr, now.write(inventoryFile))
}

// connect takes its cluster from KUBECONFIG alone.
func connect() (*ssa.ResourceManager, error) {
	kubeconfig := os.Getenv("KUBECONFIG")
	if kubeconfig == "" {
		return nil, errors.New("KUBECONFIG is not set")
	}
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.UserAgent = manager
	config.WarningHandler = rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{Deduplicate: true})
	cluster, err := client.New(config, client.Options{})
	if err != nil {
		return nil, err
	}
	poller := polling.NewStatusPoller(cluster, cluster.RESTMapper(), polling.Options{
		ClusterReaderFactory: engine.ClusterReaderFactoryFunc(clusterreader.NewDirectClusterReader),
	})
	return ssa.NewResourceManager(cluster, poller, ssa.Owner{Field: manager, Group: group}), nil
}

func applyOptions() ssa.ApplyOptions {
	return ssa.ApplyOptions{
		// The controller looks every two seconds, for a minute.
		WaitInterval:         50 * time.Millisecond,
		WaitTimeout:          20 * time.Second,
		ExclusionSelector:    map[string]string{group + "/reconcile": "disabled", group + "/ssa": "Ignore"},
		IfNotPresentSelector: map[string]string{group + "/ssa": "IfNotPresent"},
		ForceSelector:        map[string]string{group + "/force": "enabled"},
		Cleanup: ssa.ApplyCleanupOptions{
			Annotations: []string{
				"kubectl.kubernetes.io/last-applied-configuration", group + "/checksum", "fluxcd.io/sync-checksum",
			},
			Labels: []string{"fluxcd.io/sync-gc-mark"},
			FieldManagers: []ssa.FieldManager{
				{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply},
				{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationUpdate},
				{Name: "before-first-apply", OperationType: metav1.ManagedFieldsOperationUpdate},
				{Name: manager, OperationType: metav1.ManagedFieldsOperationUpdate},
			},
			Exclusions: map[string]string{group + "/ssa": "Merge"},
		},
	}
}
