// Package controller keeps each Site's ConfigMap, Deployment and Service as the Site wants them.
package controller

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	webv1 "example.com/site-operator/api/v1"
)

const (
	// Lease is held by the leader.
	Lease = "sites.web.example.com"
	// Finalizer keeps a Site until its Service is gone.
	Finalizer = "web.example.com/service"
	name      = "site-controller"
)

// SiteReconciler reconciles Sites.
type SiteReconciler struct {
	client.Client
	Recorder events.EventRecorder
}

// SetupWithManager adds the controller to a manager.
func SetupWithManager(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).
		For(&webv1.Site{}).
		Owns(&appsv1.Deployment{}).
		Owns(&corev1.Service{}).
		Owns(&corev1.ConfigMap{}, builder.OnlyMetadata).
		Complete(&SiteReconciler{manager.GetClient(), manager.GetEventRecorder(name)})
}

// Reconcile implements reconcile.Reconciler.
func (r *SiteReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	site := &webv1.Site{}
	if err := r.Get(ctx, request.NamespacedName, site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}}
	if !site.DeletionTimestamp.IsZero() {
		if err := client.IgnoreNotFound(r.Delete(ctx, service)); err != nil || !controllerutil.RemoveFinalizer(site, Finalizer) {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Update(ctx, site)
	}
	if controllerutil.AddFinalizer(site, Finalizer) {
		return ctrl.Result{}, r.Update(ctx, site)
	}
	if err := r.applyWorkload(ctx, site); err != nil {
		return ctrl.Result{}, err
	}
	outcome, err := controllerutil.CreateOrUpdate(ctx, r, service, func() error {
		service.Spec.Selector = labels(site)
		if len(service.Spec.Ports) == 0 {
			service.Spec.Ports = []corev1.ServicePort{{Port: 80}}
		}
		return ctrl.SetControllerReference(site, service, r.Scheme())
	})
	if err != nil {
		return ctrl.Result{}, err
	}
	if outcome == controllerutil.OperationResultCreated {
		r.Recorder.Eventf(site, service, corev1.EventTypeNormal, "Exposed", "Create", "Serving at %s", service.Spec.ClusterIP)
	}
	return ctrl.Result{}, r.report(ctx, site, service)
}

func (r *SiteReconciler) applyWorkload(ctx context.Context, site *webv1.Site) error {
	owner := metaapply.OwnerReference().WithAPIVersion(webv1.GroupVersion.String()).WithKind("Site").
		WithName(site.Name).WithUID(site.UID).WithController(true)
	page := coreapply.ConfigMap(site.Name, site.Namespace).WithOwnerReferences(owner).
		WithData(map[string]string{"index.html": site.Spec.Page})
	if err := r.Apply(ctx, page, client.FieldOwner(name), client.ForceOwnership); err != nil {
		return err
	}
	pod := coreapply.PodSpec().
		WithVolumes(coreapply.Volume().WithName("page").WithConfigMap(coreapply.ConfigMapVolumeSource().WithName(site.Name))).
		WithContainers(coreapply.Container().WithName("web").WithImage(site.Spec.Image).
			WithVolumeMounts(coreapply.VolumeMount().WithName("page").WithMountPath("/srv")))
	spec := appsapply.DeploymentSpec().WithReplicas(site.Spec.Replicas).
		WithSelector(metaapply.LabelSelector().WithMatchLabels(labels(site))).
		WithTemplate(coreapply.PodTemplateSpec().WithLabels(labels(site)).WithSpec(pod))
	deployment := appsapply.Deployment(site.Name, site.Namespace).WithOwnerReferences(owner).WithSpec(spec)
	return r.Apply(ctx, deployment, client.FieldOwner(name), client.ForceOwnership)
}

func (r *SiteReconciler) report(ctx context.Context, site *webv1.Site, service *corev1.Service) error {
	deployment := &appsv1.Deployment{}
	if err := client.IgnoreNotFound(r.Get(ctx, client.ObjectKeyFromObject(site), deployment)); err != nil {
		return err
	}
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Counted", ObservedGeneration: site.Generation}
	ready.Message = fmt.Sprintf("%d of %d are ready", deployment.Status.ReadyReplicas, site.Spec.Replicas)
	if deployment.Status.ReadyReplicas >= site.Spec.Replicas {
		ready.Status = metav1.ConditionTrue
	}
	patch := client.MergeFrom(site.DeepCopyObject().(*webv1.Site))
	site.Status.Address = service.Spec.ClusterIP
	meta.SetStatusCondition(&site.Status.Conditions, ready)
	return r.Status().Patch(ctx, site, patch)
}

func labels(site *webv1.Site) map[string]string {
	return map[string]string{"web.example.com/site": site.Name}
}
