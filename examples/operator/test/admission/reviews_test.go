package admission

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: "web:1"}]}}}}`

func merge(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }

// recording is a hook that allows everything, and passes on what it was asked.
func recording(fields string) (map[string]any, chan *request) {
	seen := make(chan *request, 100)
	return hook("seen", answering(func(r *request) response { seen <- r; return response{Allowed: true} }), fields), seen
}

func metadata(raw []byte) metav1.ObjectMeta {
	var partial metav1.PartialObjectMetadata
	Expect(json.Unmarshal(raw, &partial)).To(Succeed())
	return partial.ObjectMeta
}

var _ = Describe("A review", func() {
	It("tells a mutating webhook of an object that has no name or uid yet, and a validating one of both", func(ctx SpecContext) {
		first, early := recording("")
		second, late := recording("admissionReviewVersions: [v1beta1]")
		install(ctx, mutating, first)
		install(ctx, validating, second)
		created := configMap("")
		created.GenerateName = "made-"
		Expect(k8sClient.Create(ctx, created)).To(Succeed())
		before, after := <-early, <-late
		Expect(before.Name).To(BeEmpty())
		Expect(metadata(before.Object.Raw)).To(And(HaveField("UID", BeEmpty()), HaveField("ManagedFields", HaveLen(1))))
		Expect(before.OldObject.Raw).To(BeNil())
		Expect(before.Options.Raw).To(MatchJSON(`{"kind":"CreateOptions","apiVersion":"meta.k8s.io/v1","fieldManager":"suite"}`))
		Expect(before.UserInfo.Groups).To(ConsistOf("system:masters", "system:authenticated"))
		Expect(after.Name).To(Equal(created.Name))
		Expect(metadata(after.Object.Raw)).To(And(HaveField("UID", created.UID), HaveField("ManagedFields", HaveLen(1))))
		Expect(early).To(BeEmpty())
		Expect(late).To(BeEmpty())
	})

	It("shows a patch as an update, and a deletion with its options", func(ctx SpecContext) {
		stored := configMap("a")
		Expect(k8sClient.Create(ctx, stored)).To(Succeed())
		only, seen := recording("")
		install(ctx, validating, only)
		Expect(k8sClient.Patch(ctx, stored, merge(`{"data":{"a":"c"}}`), client.DryRunAll)).To(Succeed())
		update := <-seen
		Expect(update).To(And(HaveField("Operation", BeEquivalentTo("UPDATE")), HaveField("DryRun", HaveValue(BeTrue()))))
		Expect(update.Options.Raw).To(MatchJSON(`{"kind":"UpdateOptions","apiVersion":"meta.k8s.io/v1","dryRun":["All"],"fieldManager":"suite"}`))
		Expect(metadata(update.OldObject.Raw)).To(And(HaveField("ResourceVersion", stored.ResourceVersion), HaveField("ManagedFields", HaveLen(1))))
		Expect(k8sClient.Delete(ctx, stored, client.PropagationPolicy("Background"))).To(Succeed())
		deletion := <-seen
		Expect(deletion).To(And(HaveField("Name", "a"), HaveField("Object.Raw", BeNil())))
		Expect(deletion.Options.Raw).To(MatchJSON(`{"kind":"DeleteOptions","apiVersion":"meta.k8s.io/v1","propagationPolicy":"Background"}`))
	})

	It("is of a Scale for that subresource, which a webhook can change", func(ctx SpecContext) {
		web := object(deployment)
		Expect(k8sClient.Create(ctx, web)).To(Succeed())
		rules := `rules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments/scale]}]`
		only, seen := recording(rules)
		install(ctx, mutating, only, hook("cap", always(patched(`[{"op":"replace","path":"/spec/replicas","value":3}]`)), rules))
		Expect(k8sClient.SubResource("scale").Patch(ctx, web.DeepCopy(), merge(`{"spec":{"replicas":9}}`))).To(Succeed())
		Expect(<-seen).To(And(HaveField("Kind.Kind", "Scale"), HaveField("SubResource", "scale"), HaveField("Resource.Resource", "deployments")))
		Expect(k8sClient.Get(ctx, client.ObjectKeyFromObject(web), web)).To(Succeed())
		Expect(web.Object["spec"]).To(HaveKeyWithValue("replicas", int64(3)))
	})

	It("goes only to the webhooks whose selector and conditions hold", func(ctx SpecContext) {
		install(ctx, validating,
			hook("labelled", always(response{}), `objectSelector: {matchLabels: {checked: "yes"}}`),
			hook("named", always(response{}), `matchConditions: [{name: named, expression: "object.metadata.name == 'b'"}]`))
		Expect(k8sClient.Create(ctx, configMap("a"))).To(Succeed())
		Expect(k8sClient.Create(ctx, configMap("b"))).To(MatchError(ContainSubstring(`"named.example.com" denied`)))
		Expect(k8sClient.Patch(ctx, configMap("a"), merge(`{"metadata":{"labels":{"checked":"yes"}}}`))).
			To(MatchError(ContainSubstring(`"labelled.example.com" denied`)))
	})
})

var _ = Describe("A mutating webhook", func() {
	It("has what it adds defaulted, pruned and owned by nobody", func(ctx SpecContext) {
		sidecar := `[{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"proxy","image":"proxy:1","odd":1}}]`
		install(ctx, mutating, hook("inject", always(patched(sidecar)),
			`rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]`))
		web := object(deployment)
		Expect(k8sClient.Create(ctx, web)).To(Succeed())
		Expect(json.Marshal(web.Object["spec"])).To(And(ContainSubstring(`"image":"proxy:1","imagePullPolicy":"IfNotPresent"`), Not(ContainSubstring("odd"))))
		Expect(json.Marshal(web.GetManagedFields())).NotTo(ContainSubstring("proxy"))
	})

	It("is called again after a later change, if it asks to be", func(ctx SpecContext) {
		var calls []string
		adding := func(name, fields string) map[string]any {
			return hook(name, answering(func(*request) response {
				calls = append(calls, name)
				return patched(`[{"op":"add","path":"/data/` + name + `","value":"x"}]`)
			}), fields)
		}
		install(ctx, mutating, adding("again", "reinvocationPolicy: IfNeeded"), adding("once", ""), adding("last", "reinvocationPolicy: IfNeeded"))
		Expect(k8sClient.Create(ctx, configMap("a"))).To(Succeed())
		Expect(calls).To(Equal([]string{"again", "once", "last", "again"}))
	})

	It("may write to the server before it answers, through other webhooks", func(ctx SpecContext) {
		install(ctx, mutating, hook("nest", answering(func(r *request) response {
			if len(r.Name) < 4 {
				Expect(k8sClient.Create(ctx, configMap(r.Name+"a"))).To(Succeed())
			}
			return response{Allowed: true}
		}), ""))
		Expect(k8sClient.Create(ctx, configMap("a"))).To(Succeed())
		all := &corev1.ConfigMapList{}
		Expect(k8sClient.List(ctx, all, client.InNamespace(namespace))).To(Succeed())
		Expect(all.Items).To(HaveLen(4))
	})

	It("is asked anew if the object changes while it thinks", func(ctx SpecContext) {
		stored := configMap("a")
		Expect(k8sClient.Create(ctx, stored)).To(Succeed())
		install(ctx, mutating, hook("slow", answering(func(r *request) response {
			if text := string(r.Object.Raw); strings.Contains(text, "outer") && !strings.Contains(text, "inner") {
				Expect(k8sClient.Patch(ctx, configMap("a"), merge(`{"data":{"inner":"x"}}`))).To(Succeed())
			}
			return response{Allowed: true}
		}), ""))
		Expect(k8sClient.Patch(ctx, stored, merge(`{"data":{"outer":"x"}}`))).To(Succeed())
		Expect(stored.Data).To(And(HaveKey("inner"), HaveKey("outer")))
	})
})
