package admission

import (
	"errors"
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	registration "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type webhook = func() registration.WebhookClientConfig

const (
	denied = `admission webhook "bad.example.com" denied the request`
	failed = `Internal error occurred: failed calling webhook "bad.example.com": `
	post   = `failed to call webhook: Post "https://127\.0\.0\.1:\d+/hook\?timeout=\d+s": `
)

func says(answer response) webhook {
	return func() registration.WebhookClientConfig { return always(answer) }
}

func writes(code int, body string) webhook {
	return func() registration.WebhookClientConfig {
		return serve(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[bool]string{true: "application/json", false: "text/plain"}[code == 200])
			w.WriteHeader(code)
			_, _ = io.WriteString(w, body)
		})
	}
}

func silent() registration.WebhookClientConfig {
	return serve(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body); <-r.Context().Done() })
}

func untrusted() registration.WebhookClientConfig {
	return registration.WebhookClientConfig{URL: always(response{Allowed: true}).URL}
}

func unserved() registration.WebhookClientConfig {
	return registration.WebhookClientConfig{Service: &registration.ServiceReference{Namespace: "default", Name: "gone", Path: new("/hook")}}
}

var _ = DescribeTable("A write is refused",
	func(ctx SpecContext, kind string, at webhook, fields string, code int, reason, message string) {
		install(ctx, kind, hook("bad", at(), fields))
		refusal, _ := errors.AsType[*apierrors.StatusError](k8sClient.Create(ctx, configMap("a")))
		Expect(refusal).To(MatchError(MatchRegexp("^" + message + "$")))
		Expect(refusal.Status()).To(And(HaveField("Code", int32(code)), HaveField("Reason", metav1.StatusReason(reason))))
	},
	Entry("with no reason", validating, says(response{}), "", 400, "", denied+" without explanation"),
	Entry("with a reason in any words", mutating, says(response{Result: &metav1.Status{Reason: "not today", Code: 200}}), "", 400, "not today", denied+": not today"),
	Entry("with a code", validating, says(response{Result: &metav1.Status{Message: "no", Reason: "Conflict", Code: 409}}), "", 409, "Conflict", denied+": no"),
	Entry("by a timeout", validating, silent, "timeoutSeconds: 1", 500, "InternalError", failed+post+"context deadline exceeded"),
	Entry("by an unknown certificate", validating, untrusted, "", 500, "InternalError",
		failed+post+"tls: failed to verify certificate: x509: certificate signed by unknown authority"),
	Entry("by a missing Service", mutating, unserved, "", 500, "InternalError",
		failed+`failed to call webhook: Post "https://gone.default.svc:443/hook\?timeout=10s": service "gone" not found`),
	Entry("by a 404", validating, writes(404, "none"), "", 500, "InternalError", failed+"failed to call webhook: the server could not find the requested resource"),
	Entry("by a 500", validating, writes(500, "oops"), "", 500, "InternalError",
		failed+`failed to call webhook: an error on the server \("oops"\) has prevented the request from succeeding`),
	Entry("by a review with no response", validating, writes(200, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview"}`), "", 500, "InternalError",
		failed+"received invalid webhook response: webhook response was absent"),
	Entry("by the answer to another review", validating, says(response{Allowed: true, UID: "other"}), "", 500, "InternalError",
		failed+`received invalid webhook response: expected response.uid="[-0-9a-f]{36}", got "other"`),
	Entry("by a validating webhook's patch", validating, says(patched("[]")), "", 500, "InternalError",
		failed+"received invalid webhook response: validating webhook may not return response.patch"),
	Entry("by a patch of no type", mutating, says(response{Allowed: true, Patch: []byte("[]")}), "", 500, "InternalError",
		failed+"received invalid webhook response: webhook returned response.patch but not response.patchType"),
	Entry("by a patch that does not fit, whatever the failure policy", mutating, says(patched(`[{"op":"add","path":"/no/such","value":1}]`)),
		"failurePolicy: Ignore", 500, "InternalError", `Internal error occurred: add operation does not apply: doc is missing path: "/no/such": missing value`),
	Entry("by a patch to the wrong type", mutating, says(patched(`[{"op":"add","path":"/data/a","value":1}]`)), "", 500, "InternalError",
		"Internal error occurred: json: cannot unmarshal number into Go struct field ConfigMap.data of type string"),
	Entry("by a patch that makes it invalid", mutating, says(patched(`[{"op":"add","path":"/data/a b","value":""}]`)), "", 422, "Invalid", `ConfigMap "a" is invalid: .*`),
	Entry("by a patch to another namespace", mutating, says(patched(`[{"op":"add","path":"/metadata/namespace","value":"default"}]`)), "", 400, "BadRequest",
		"the namespace of the provided object does not match the namespace sent on the request"),
	Entry("by a condition that cannot be evaluated", validating, says(response{Allowed: true}), `matchConditions: [{name: odd, expression: "object.odd == 1"}]`,
		403, "Forbidden", `configmaps "a" is forbidden: expression 'object.odd == 1' resulted in error: no such key: odd`),
)

var _ = It("A webhook that may be ignored is, when it cannot answer", func(ctx SpecContext) {
	install(ctx, mutating, hook("bad", writes(500, "oops")(), "failurePolicy: Ignore"),
		hook("odd", always(response{}), `failurePolicy: Ignore, matchConditions: [{name: odd, expression: "object.odd == 1"}]`),
		hook("good", always(response{Allowed: true, Warnings: []string{"heard"}}), ""))
	Expect(k8sClient.Create(ctx, configMap("a"))).To(Succeed())
	Expect(warnings).To(ConsistOf("heard"))
})

var _ = It("Every validating webhook is heard, though one refuses", func(ctx SpecContext) {
	install(ctx, validating, hook("bad", always(response{Warnings: []string{"first"}}), ""),
		hook("good", always(response{Allowed: true, Warnings: []string{"second"}}), ""))
	Expect(k8sClient.Create(ctx, configMap("a"))).To(MatchError(HavePrefix(denied)))
	Expect(warnings).To(ConsistOf("first", "second"))
})
