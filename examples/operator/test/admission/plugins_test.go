package admission

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

var _ = Describe("A server with other plugins", Ordered, func() {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}`
	var admin, user client.Client

	BeforeAll(func() {
		testEnv := &envtest.Environment{}
		testEnv.ControlPlane.GetAPIServer().Configure().
			Set("disable-admission-plugins", "DefaultTolerationSeconds").
			Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
		config, err := testEnv.Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(testEnv.Stop)
		admin, err = client.New(config, client.Options{})
		Expect(err).NotTo(HaveOccurred())
		bob, err := testEnv.AddUser(envtest.User{Name: "bob"}, nil)
		Expect(err).NotTo(HaveOccurred())
		user, err = client.New(bob.Config(), client.Options{})
		Expect(err).NotTo(HaveOccurred())
	})

	It("runs a Pod as an account that exists, with its token", func(ctx SpecContext) {
		namespace = "default"
		Expect(admin.Create(ctx, object(pod))).To(MatchError(
			`pods "web" is forbidden: error looking up service account default/default: serviceaccount "default" not found`))
		Expect(admin.Create(ctx, object(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, imagePullSecrets: [{name: pull}]}`))).To(Succeed())
		Expect(admin.Create(ctx, object(pod))).To(Succeed())
		stored := &corev1.Pod{}
		Expect(admin.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "web"}, stored)).To(Succeed())
		Expect(stored.Spec).To(And(
			HaveField("DeprecatedServiceAccount", "default"),
			HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "pull"))),
			HaveField("Volumes", ConsistOf(And(HaveField("Name", HavePrefix("kube-api-access-")), HaveField("Projected.Sources", HaveLen(3))))),
			HaveField("Containers", ConsistOf(HaveField("VolumeMounts", ConsistOf(HaveField("ReadOnly", true))))),
			HaveField("Tolerations", BeEmpty()),
		))
	})

	It("lets only those set an owner who could delete the object, and block the owner's deletion", func(ctx SpecContext) {
		namespace = "default"
		const rbac = `{apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: writer}, `
		Expect(admin.Create(ctx, object(rbac+`kind: Role, rules: [{apiGroups: [""], resources: [configmaps], verbs: [create, update]}]}`))).To(Succeed())
		Expect(admin.Create(ctx, object(rbac+`kind: RoleBinding, roleRef: {kind: Role, name: writer}, subjects: [{kind: User, name: bob}]}`))).To(Succeed())
		owned := configMap("a")
		Eventually(func() error { return user.Create(ctx, owned) }).Should(Succeed())
		owners := []metav1.OwnerReference{{APIVersion: "v1", Kind: "Secret", Name: "owner", UID: "1", BlockOwnerDeletion: new(true)}}
		owned.OwnerReferences = owners
		Expect(user.Update(ctx, owned)).To(MatchError(`configmaps "a" is forbidden: cannot set an ownerRef on a resource you can't delete: , <nil>`))
		blocking := configMap("b")
		blocking.OwnerReferences = owners
		Expect(user.Create(ctx, blocking)).To(MatchError(`configmaps "b" is forbidden: cannot set blockOwnerDeletion ` +
			`if an ownerReference refers to a resource you can't set finalizers on: , <nil>`))
		owners[0].BlockOwnerDeletion = nil
		Expect(user.Create(ctx, blocking)).To(Succeed())
	})
})
