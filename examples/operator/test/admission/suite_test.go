// Package admission pins what an API server does with webhooks of every sort, in its exact words.
package admission

import (
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/yaml"
)

type (
	request  = admissionv1.AdmissionRequest
	response = admissionv1.AdmissionResponse
)

const (
	mutating   = "MutatingWebhookConfiguration"
	validating = "ValidatingWebhookConfiguration"
)

var (
	k8sClient client.Client
	// Each spec has its own namespace, and its webhooks see no other.
	namespace string
	warnings  warningLog
)

type warningLog []string

func (log *warningLog) HandleWarningHeader(_ int, _, text string) { *log = append(*log, text) }

func TestAdmission(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(20 * time.Second)
	RunSpecs(t, "Admission")
}

var _ = BeforeSuite(func() {
	ctrl.SetLogger(zap.New(zap.WriteTo(GinkgoWriter)))
	testEnv := &envtest.Environment{}
	config, err := testEnv.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(testEnv.Stop)
	config.WarningHandler = &warnings
	k8sClient, err = client.New(config, client.Options{FieldOwner: "suite"})
	Expect(err).NotTo(HaveOccurred())
})

var _ = BeforeEach(func(ctx SpecContext) {
	created := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Expect(k8sClient.Create(ctx, created)).To(Succeed())
	namespace, warnings = created.Name, nil
})

func object(text string) *unstructured.Unstructured {
	parsed := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(text), &parsed.Object)).To(Succeed())
	parsed.SetNamespace(namespace)
	return parsed
}

func configMap(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string]string{"a": "b"}}
}

// serve starts a server on loopback, and says how to reach it.
func serve(handler http.HandlerFunc) registration.WebhookClientConfig {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog, server.TLS = log.New(io.Discard, "", 0), &tls.Config{}
	server.StartTLS()
	DeferCleanup(server.Close)
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return registration.WebhookClientConfig{URL: new(server.URL + "/hook"), CABundle: bundle}
}

// answering serves reviews, in the version that they come in.
func answering(answer func(*request) response) registration.WebhookClientConfig {
	return serve(func(w http.ResponseWriter, r *http.Request) {
		defer GinkgoRecover()
		var review admissionv1.AdmissionReview
		Expect(json.NewDecoder(r.Body).Decode(&review)).To(Succeed())
		review.Response = new(answer(review.Request))
		if review.Response.UID == "" {
			review.Response.UID = review.Request.UID
		}
		review.Request = nil
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review)
	})
}

func always(answer response) registration.WebhookClientConfig {
	return answering(func(*request) response { return answer })
}

func patched(patch string) response {
	return response{Allowed: true, Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch)}
}

// hook is a webhook for every write to this namespace's ConfigMaps, unless its fields in YAML say otherwise.
func hook(name string, at registration.WebhookClientConfig, fields string) map[string]any {
	made := object(`{admissionReviewVersions: [v1], sideEffects: None,
  rules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps]}],
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ` + namespace + `}}}`).Object
	delete(made, "metadata")
	Expect(yaml.Unmarshal([]byte("{"+fields+"}"), &made)).To(Succeed())
	made["name"], made["clientConfig"] = name+".example.com", at
	return made
}

// install stores the hooks, and waits until they are in effect: a last one, for Secrets, then refuses.
func install(ctx SpecContext, kind string, hooks ...map[string]any) {
	rules := `rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]`
	configuration := object(`{apiVersion: admissionregistration.k8s.io/v1, kind: ` + kind + `, metadata: {name: ` + namespace + `}}`)
	configuration.Object["webhooks"] = append(hooks, hook("sign", answering(func(r *request) response {
		return response{Allowed: r.Name != "sign-"+map[string]string{mutating: "m", validating: "v"}[kind]}
	}), rules))
	Expect(k8sClient.Create(ctx, configuration)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) error { return k8sClient.Delete(ctx, configuration) })
	sign := metav1.ObjectMeta{Namespace: namespace, Name: "sign-" + map[string]string{mutating: "m", validating: "v"}[kind]}
	Eventually(func() error { return k8sClient.Create(ctx, &corev1.Secret{ObjectMeta: sign}, client.DryRunAll) }).
		Should(MatchError(ContainSubstring(`"sign.example.com" denied`)))
}
