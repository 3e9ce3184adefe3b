package controller

import (
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/yaml"

	webv1 "example.com/site-operator/api/v1"
)

var (
	testEnv   *envtest.Environment
	k8sClient client.Client
	// The manager has only the rights of config/rbac.
	managerConfig *rest.Config
)

func TestController(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(20 * time.Second)
	RunSpecs(t, "Controller")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	ctrl.SetLogger(zap.New(zap.WriteTo(GinkgoWriter)))
	Expect(webv1.AddToScheme(scheme.Scheme)).To(Succeed())
	testEnv = &envtest.Environment{CRDDirectoryPaths: []string{"../../config/crd/bases"}, ErrorIfCRDPathMissing: true}
	config, err := testEnv.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(testEnv.Stop)
	k8sClient, err = client.New(config, client.Options{})
	Expect(err).NotTo(HaveOccurred())

	text, err := os.ReadFile("../../config/rbac/role.yaml")
	Expect(err).NotTo(HaveOccurred())
	role := &rbacv1.ClusterRole{}
	Expect(yaml.UnmarshalStrict(text, role)).To(Succeed())
	Expect(k8sClient.Create(ctx, role)).To(Succeed())
	Expect(k8sClient.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: "manager"}},
	})).To(Succeed())
	managerConfig = addUser("manager")

	manager := candidate(Lease)
	Expect(SetupWithManager(manager)).To(Succeed())
	start(manager)
	Eventually(manager.Elected()).Should(BeClosed())
})

func addUser(name string, groups ...string) *rest.Config {
	user, err := testEnv.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: 1000, Burst: 1000})
	Expect(err).NotTo(HaveOccurred())
	return user.Config()
}

func candidate(lease string) ctrl.Manager {
	manager, err := ctrl.NewManager(managerConfig, ctrl.Options{
		Metrics:                       metrics.Options{BindAddress: "0"},
		LeaderElection:                true,
		LeaderElectionID:              lease,
		LeaderElectionNamespace:       "kube-system",
		LeaderElectionReleaseOnCancel: true,
		RetryPeriod:                   new(100 * time.Millisecond),
	})
	Expect(err).NotTo(HaveOccurred())
	return manager
}

// start runs a manager until stop is called, or the spec or suite ends.
func start(manager ctrl.Manager) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer GinkgoRecover()
		defer close(stopped)
		Expect(manager.Start(ctx)).To(Succeed())
	}()
	stop = func() { cancel(); <-stopped }
	DeferCleanup(stop)
	return stop
}
