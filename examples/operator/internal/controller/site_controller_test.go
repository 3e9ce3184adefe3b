package controller

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	webv1 "example.com/site-operator/api/v1"
)

var _ = Describe("A Site", func() {
	var (
		site  *webv1.Site
		key   client.ObjectKey
		named metav1.ObjectMeta
	)
	// current reads the object of the Site's name, afresh for each try.
	current := func(object client.Object) func(SpecContext) (client.Object, error) {
		return func(ctx SpecContext) (client.Object, error) { return object, k8sClient.Get(ctx, key, object) }
	}
	merge := func(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
	clientOf := func(config *rest.Config) client.Client {
		made, err := client.New(config, client.Options{})
		Expect(err).NotTo(HaveOccurred())
		return made
	}
	allowReading := func(ctx SpecContext, subject rbacv1.Subject) {
		rule := rbacv1.PolicyRule{APIGroups: []string{"web.example.com"}, Resources: []string{"sites"}, Verbs: []string{"get"}}
		Expect(k8sClient.Create(ctx, &rbacv1.Role{ObjectMeta: named, Rules: []rbacv1.PolicyRule{rule}})).To(Succeed())
		role := rbacv1.RoleRef{Kind: "Role", Name: key.Name}
		Expect(k8sClient.Create(ctx, &rbacv1.RoleBinding{ObjectMeta: named, RoleRef: role, Subjects: []rbacv1.Subject{subject}})).To(Succeed())
	}

	BeforeEach(func(ctx SpecContext) {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
		Expect(k8sClient.Create(ctx, namespace)).To(Succeed())
		named = metav1.ObjectMeta{Namespace: namespace.Name, Name: "blog"}
		site = &webv1.Site{ObjectMeta: named, Spec: webv1.SiteSpec{Image: "web:1", Replicas: 2, Page: "hello"}}
		key = client.ObjectKeyFromObject(site)
		Expect(k8sClient.Create(ctx, site)).To(Succeed())
		Eventually(ctx, current(site)).Should(HaveField("Status.Address", HavePrefix("10.0.0.")))
	})

	It("gets a page, a Deployment and an event", func(ctx SpecContext) {
		Expect(current(&corev1.ConfigMap{})(ctx)).To(HaveField("Data", HaveKeyWithValue("index.html", "hello")))
		Expect(current(&appsv1.Deployment{})(ctx)).To(And(
			HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(2))),
			HaveField("ObjectMeta.OwnerReferences", ConsistOf(HaveField("UID", site.UID))),
		))
		Eventually(func() ([]eventsv1.Event, error) {
			all := &eventsv1.EventList{}
			err := k8sClient.List(ctx, all, client.InNamespace(key.Namespace), client.MatchingFields{"regarding.name": key.Name})
			return all.Items, err
		}).Should(ContainElement(HaveField("Note", "Serving at "+site.Status.Address)))
	})

	It("is ready once its Pods are", func(ctx SpecContext) {
		Expect(meta.IsStatusConditionFalse(site.Status.Conditions, "Ready")).To(BeTrue())
		ready := merge(`{"status":{"replicas":2,"readyReplicas":2}}`)
		Expect(k8sClient.Status().Patch(ctx, &appsv1.Deployment{ObjectMeta: named}, ready)).To(Succeed())
		Eventually(ctx, current(site)).Should(HaveField("Status.Conditions", ConsistOf(HaveField("Status", metav1.ConditionTrue))))
	})

	It("rolls out a new image", func(ctx SpecContext) {
		Expect(k8sClient.Patch(ctx, site, merge(`{"spec":{"image":"web:2"}}`))).To(Succeed())
		Eventually(ctx, current(&appsv1.Deployment{})).Should(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", "web:2"))))
		Eventually(ctx, current(site)).Should(HaveField("Status.Conditions", ConsistOf(HaveField("ObservedGeneration", int64(2)))))
	})

	It("has edits by hand undone", func(ctx SpecContext) {
		Expect(k8sClient.Patch(ctx, &corev1.ConfigMap{ObjectMeta: named}, merge(`{"data":{"index.html":"defaced"}}`))).To(Succeed())
		Eventually(ctx, current(&corev1.ConfigMap{})).Should(HaveField("Data", HaveKeyWithValue("index.html", "hello")))
	})

	It("goes only after its Service", func(ctx SpecContext) {
		Expect(k8sClient.Delete(ctx, site)).To(Succeed())
		Eventually(func() error { return k8sClient.Get(ctx, key, site) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Expect(k8sClient.Get(ctx, key, &corev1.Service{})).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("is held to its schema", func(ctx SpecContext) {
		Expect(k8sClient.Patch(ctx, site, merge(`{"spec":{"replicas":11}}`))).To(MatchError(
			`Site.web.example.com "blog" is invalid: spec.replicas: Invalid value: 11: spec.replicas in body should be less than or equal to 10`))
	})

	It("is read by the users of a group that may, and deleted by none of them", func(ctx SpecContext) {
		user := clientOf(addUser("ann", "readers", "staff"))
		review := &authenticationv1.SelfSubjectReview{}
		Expect(user.Create(ctx, review)).To(Succeed())
		Expect(review.Status.UserInfo.Groups).To(ConsistOf("readers", "staff", "system:authenticated"))
		Expect(user.Get(ctx, key, site)).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		allowReading(ctx, rbacv1.Subject{Kind: "Group", Name: "readers"})
		Eventually(func() error { return user.Get(ctx, key, site) }).Should(Succeed())
		Expect(user.Delete(ctx, site)).To(MatchError(`sites.web.example.com "blog" is forbidden: User "ann" cannot delete resource "sites" ` +
			`in API group "web.example.com" in the namespace "` + key.Namespace + `"`))
	})

	It("is read with the token of a service account that may", func(ctx SpecContext) {
		account, request := &corev1.ServiceAccount{ObjectMeta: named}, &authenticationv1.TokenRequest{}
		Expect(k8sClient.Create(ctx, account)).To(Succeed())
		Expect(k8sClient.SubResource("token").Create(ctx, account, request)).To(Succeed())
		config := rest.AnonymousClientConfig(managerConfig)
		config.BearerToken = request.Status.Token
		robot := clientOf(config)
		Expect(robot.Get(ctx, key, site)).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		allowReading(ctx, rbacv1.Subject{Kind: "ServiceAccount", Name: account.Name})
		Eventually(func() error { return robot.Get(ctx, key, site) }).Should(Succeed())
	})
})

var _ = It("A second manager leads only once the first has stopped", func() {
	first, second := candidate("relay"), candidate("relay")
	stop := start(first)
	Eventually(first.Elected()).Should(BeClosed())
	start(second)
	Consistently(second.Elected(), "300ms").ShouldNot(BeClosed())
	stop()
	Eventually(second.Elected()).Should(BeClosed())
})
