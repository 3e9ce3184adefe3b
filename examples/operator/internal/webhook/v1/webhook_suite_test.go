package v1

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	webv1 "example.com/site-operator/api/v1"
	webv2 "example.com/site-operator/api/v2"
)

var (
	k8sClient client.WithWatch
	warnings  warningLog
)

// warningLog holds the warnings that k8sClient has had in this spec.
type warningLog []string

func (log *warningLog) HandleWarningHeader(_ int, _, text string) { *log = append(*log, text) }

func TestWebhooks(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(20 * time.Second)
	RunSpecs(t, "Webhooks")
}

var _ = BeforeEach(func() { warnings = nil })

var _ = BeforeSuite(func() {
	ctrl.SetLogger(zap.New(zap.WriteTo(GinkgoWriter)))
	Expect(webv1.AddToScheme(scheme.Scheme)).To(Succeed())
	Expect(webv2.AddToScheme(scheme.Scheme)).To(Succeed())
	testEnv := &envtest.Environment{
		CRDDirectoryPaths:     []string{"../../../config/crd/bases"},
		ErrorIfCRDPathMissing: true,
		WebhookInstallOptions: envtest.WebhookInstallOptions{Paths: []string{"../../../config/webhook"}},
	}
	config, err := testEnv.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(testEnv.Stop)

	serving := &testEnv.WebhookInstallOptions
	server := webhook.NewServer(webhook.Options{
		Host: serving.LocalServingHost, Port: serving.LocalServingPort, CertDir: serving.LocalServingCertDir,
	})
	manager, err := ctrl.NewManager(config, ctrl.Options{WebhookServer: server, Metrics: metrics.Options{BindAddress: "0"}})
	Expect(err).NotTo(HaveOccurred())
	Expect(SetupWithManager(manager)).To(Succeed())
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	go func() {
		defer GinkgoRecover()
		Expect(manager.Start(ctx)).To(Succeed())
	}()
	Eventually(func() error { return server.StartedChecker()(nil) }).Should(Succeed())

	config.WarningHandler = &warnings
	k8sClient, err = client.NewWithWatch(config, client.Options{})
	Expect(err).NotTo(HaveOccurred())
})
