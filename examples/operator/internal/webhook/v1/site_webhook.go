// Package v1 defaults, validates and converts Sites.
package v1

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	webv1 "example.com/site-operator/api/v1"
)

const (
	// Creator is the annotation that names who made a Site.
	Creator = "web.example.com/creator"
	// Frozen is the label of a namespace whose Sites may not be deleted.
	Frozen = "web.example.com/frozen"
)

// SetupWithManager adds the webhooks to a manager.
func SetupWithManager(manager ctrl.Manager) error {
	hooks := &siteWebhooks{manager.GetAPIReader()}
	return ctrl.NewWebhookManagedBy(manager, &webv1.Site{}).WithDefaulter(hooks).WithValidator(hooks).Complete()
}

type siteWebhooks struct {
	server client.Reader
}

func (*siteWebhooks) Default(ctx context.Context, site *webv1.Site) error {
	request, err := admission.RequestFromContext(ctx)
	if err == nil && request.Operation == "CREATE" {
		if site.Annotations == nil {
			site.Annotations = map[string]string{}
		}
		site.Annotations[Creator] = request.UserInfo.Username
	}
	site.Spec.Replicas = max(site.Spec.Replicas, 1)
	return err
}

func (*siteWebhooks) ValidateCreate(_ context.Context, site *webv1.Site) (warnings admission.Warnings, err error) {
	if site.Spec.Page == "" {
		warnings = admission.Warnings{"the page is empty"}
	}
	if strings.HasSuffix(site.Spec.Image, ":latest") {
		fault := field.Invalid(field.NewPath("spec", "image"), site.Spec.Image, "must be pinned")
		err = apierrors.NewInvalid(webv1.GroupVersion.WithKind("Site").GroupKind(), site.Name, field.ErrorList{fault})
	}
	return warnings, err
}

func (hooks *siteWebhooks) ValidateUpdate(ctx context.Context, old, site *webv1.Site) (admission.Warnings, error) {
	if old.Annotations[Creator] != site.Annotations[Creator] {
		return nil, errors.New("the creator cannot change")
	}
	return hooks.ValidateCreate(ctx, site)
}

// ValidateDelete calls back into the API server, which is waiting for its answer.
func (hooks *siteWebhooks) ValidateDelete(ctx context.Context, site *webv1.Site) (admission.Warnings, error) {
	namespace := &corev1.Namespace{}
	if err := hooks.server.Get(ctx, client.ObjectKey{Name: site.Namespace}, namespace); err != nil {
		return nil, err
	}
	if namespace.Labels[Frozen] == "true" {
		return nil, fmt.Errorf("namespace %s is frozen", site.Namespace)
	}
	return nil, nil
}
