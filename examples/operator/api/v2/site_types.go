package v2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	webv1 "example.com/site-operator/api/v1"
)

// Server is what serves the page.
type Server struct {
	Image  string `json:"image"`
	Copies int32  `json:"copies,omitempty"`
}

// SiteSpec is the site that is wanted.
type SiteSpec struct {
	Server Server `json:"server"`
	Page   string `json:"page,omitempty"`
}

// Site is one page, served by a Deployment behind a Service.
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   SiteSpec         `json:"spec"`
	Status webv1.SiteStatus `json:"status,omitzero"`
}

// SiteList is a list of Sites.
type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Site `json:"items"`
}
