// The manager of Sites: their controller and their webhooks.
package main

import (
	"errors"
	"log"

	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	webv1 "example.com/site-operator/api/v1"
	webv2 "example.com/site-operator/api/v2"
	"example.com/site-operator/internal/controller"
	webhookv1 "example.com/site-operator/internal/webhook/v1"
)

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := errors.Join(webv1.AddToScheme(scheme.Scheme), webv2.AddToScheme(scheme.Scheme)); err != nil {
		return err
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{LeaderElection: true, LeaderElectionID: controller.Lease})
	if err != nil {
		return err
	}
	if err := errors.Join(controller.SetupWithManager(manager), webhookv1.SetupWithManager(manager)); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
