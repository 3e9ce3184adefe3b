package v2

import (
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	webv1 "example.com/site-operator/api/v1"
)

// ConvertTo implements conversion.Convertible.
func (site *Site) ConvertTo(to conversion.Hub) error {
	hub := to.(*webv1.Site)
	hub.ObjectMeta, hub.Status = site.ObjectMeta, site.Status
	hub.Spec = webv1.SiteSpec{Image: site.Spec.Server.Image, Replicas: site.Spec.Server.Copies, Page: site.Spec.Page}
	return nil
}

// ConvertFrom implements conversion.Convertible.
func (site *Site) ConvertFrom(from conversion.Hub) error {
	hub := from.(*webv1.Site)
	site.ObjectMeta, site.Status = hub.ObjectMeta, hub.Status
	site.Spec = SiteSpec{Server: Server{Image: hub.Spec.Image, Copies: hub.Spec.Replicas}, Page: hub.Spec.Page}
	return nil
}
