package v1

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	webv1 "example.com/site-operator/api/v1"
	webv2 "example.com/site-operator/api/v2"
)

var _ = Describe("A Site", func() {
	const denied = `admission webhook "vsite-v1.example.com" denied the request: `
	var (
		namespace *corev1.Namespace
		site      *webv1.Site
		newer     *webv2.Site
	)

	BeforeEach(func(ctx SpecContext) {
		namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
		Expect(k8sClient.Create(ctx, namespace)).To(Succeed())
		named := metav1.ObjectMeta{Namespace: namespace.Name, Name: "blog"}
		site = &webv1.Site{ObjectMeta: named, Spec: webv1.SiteSpec{Image: "web:1"}}
		newer = &webv2.Site{ObjectMeta: named, Spec: webv2.SiteSpec{Server: webv2.Server{Image: "web:2"}, Page: "new"}}
	})

	It("is defaulted and warned about", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site)).To(Succeed())
		Expect(site.Spec.Replicas).To(BeEquivalentTo(1))
		Expect(site.Annotations).To(HaveKeyWithValue(Creator, "admin"))
		Expect(warnings).To(ConsistOf("the page is empty"))
		Expect(site.ManagedFields[0].FieldsV1.MarshalJSON()).NotTo(ContainSubstring("replicas"))
	})

	It("is defaulted in a dry run, and not stored", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site, client.DryRunAll)).To(Succeed())
		Expect(site.Spec.Replicas).To(BeEquivalentTo(1))
		Expect(k8sClient.Get(ctx, client.ObjectKeyFromObject(site), site)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("is refused with the webhook's own causes", func(ctx SpecContext) {
		site.Spec.Image = "web:latest"
		err := k8sClient.Create(ctx, site)
		Expect(err).To(MatchError(denied + `Site.web.example.com "blog" is invalid: spec.image: Invalid value: "web:latest": must be pinned`))
		refusal, _ := errors.AsType[*apierrors.StatusError](err)
		Expect(refusal.Status()).To(And(HaveField("Code", int32(422)), HaveField("Details.Causes", ConsistOf(HaveField("Field", "spec.image")))))
	})

	It("keeps its creator", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site)).To(Succeed())
		site.Annotations[Creator] = "eve"
		Expect(k8sClient.Update(ctx, site)).To(And(MatchError(denied+"the creator cannot change"), MatchError(apierrors.IsForbidden, "IsForbidden")))
	})

	It("stays while its namespace is frozen", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site)).To(Succeed())
		namespace.Labels[Frozen] = "true"
		Expect(k8sClient.Update(ctx, namespace)).To(Succeed())
		Expect(k8sClient.Delete(ctx, site)).To(MatchError(denied + "namespace " + namespace.Name + " is frozen"))
		Expect(k8sClient.DeleteAllOf(ctx, site, client.InNamespace(namespace.Name))).To(MatchError(HaveSuffix("is frozen")))
		delete(namespace.Labels, Frozen)
		Expect(k8sClient.Update(ctx, namespace)).To(Succeed())
		Expect(k8sClient.DeleteAllOf(ctx, site, client.InNamespace(namespace.Name))).To(Succeed())
		Expect(k8sClient.Get(ctx, client.ObjectKeyFromObject(site), site)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("meets the webhooks of v1 when written in v2", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, newer)).To(Succeed())
		Expect(newer.Spec.Server.Copies).To(BeEquivalentTo(1))
		Expect(k8sClient.Get(ctx, client.ObjectKeyFromObject(site), site)).To(Succeed())
		Expect(site.Spec).To(Equal(webv1.SiteSpec{Image: "web:2", Replicas: 1, Page: "new"}))
		newer.Spec.Server.Image = "web:latest"
		Expect(k8sClient.Update(ctx, newer)).To(MatchError(HaveSuffix("must be pinned")))
	})

	It("is listed and watched in v2", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site)).To(Succeed())
		all := &webv2.SiteList{}
		Expect(k8sClient.List(ctx, all, client.InNamespace(namespace.Name))).To(Succeed())
		Expect(all.Items).To(ConsistOf(HaveField("Spec.Server.Image", "web:1")))
		watcher, err := k8sClient.Watch(ctx, all, client.InNamespace(namespace.Name))
		Expect(err).NotTo(HaveOccurred())
		defer watcher.Stop()
		event := func(kind watch.EventType, image string) OmegaMatcher {
			return Receive(And(HaveField("Type", kind), HaveField("Object.Spec.Server.Image", image)))
		}
		Eventually(watcher.ResultChan()).Should(event(watch.Added, "web:1"))
		Expect(k8sClient.Patch(ctx, site, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"image":"web:3"}}`)))).To(Succeed())
		Expect(k8sClient.Delete(ctx, site)).To(Succeed())
		Eventually(watcher.ResultChan()).Should(event(watch.Modified, "web:3"))
		Eventually(watcher.ResultChan()).Should(event(watch.Deleted, "web:3"))
	})

	It("has owners whose fields conflict across versions", func(ctx SpecContext) {
		Expect(k8sClient.Create(ctx, site, client.FieldOwner("older"))).To(Succeed())
		applied := client.RawPatch(types.ApplyPatchType,
			[]byte(`{apiVersion: web.example.com/v2, kind: Site, metadata: {name: blog}, spec: {server: {image: "web:2"}}}`))
		Expect(k8sClient.Patch(ctx, newer, applied, client.FieldOwner("newer"))).To(MatchError(
			`Apply failed with 1 conflict: conflict with "older" using web.example.com/v1: .spec.image`))
		Expect(k8sClient.Patch(ctx, newer, applied, client.FieldOwner("newer"), client.ForceOwnership)).To(Succeed())
		Expect(newer.Spec.Server).To(Equal(webv2.Server{Image: "web:2", Copies: 1}))
	})
})
