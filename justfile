# `just` lists the recipes. Those that need a Kubernetes program install its pinned release with dev/scripts/kube-tool.
# Set PUBLIC_MANIFESTS to a folder of public manifests (docs/architecture.md) to include the checks that read them.

set positional-arguments
set shell := ["bash", "-cu"]

# A reapply binary to compare, in place of a release build of this tree. kube-apply is taken from target/debug.
given := env("REAPPLY", "")
reapply := if given == "" { justfile_directory() / "target/release/reapply" } else { given }

[private]
default:
    @just --list --unsorted

# Everything that needs only Rust.
test:
    cargo test --workspace

# Formatting and lints of Rust, scripts and workflows.
lint:
    dev/scripts/lint

# The comparisons with real programs that every change must pass.
test-real: replay fixtures gate third-party founding (differential "1.34.3" "--seed=1" "--requests=2000") (differential "1.34.3" "--seed=1" "--requests=600" "--custom" "--jobs=6") controllers hook charts (confirm "chart-tempo-1.18-1.24") overlays gitops

# Real tools on the fake, held against reports/. Each plays the founding scenarios and a sample of fixed size.
gate: build
    dev/scripts/reports check {{ quote(reapply) }} --quick

# The tools of examples/tools on the fake, held against reports/: a few scenarios of each but kapp, or all with `just third-party ""`.
third-party sample="--quick": build
    dev/scripts/reports check {{ quote(reapply) }} third-party {{ sample }}

# The founding scenarios with real tools on real servers.
founding: (reports "real" "--filter=founding")

# `update` brings reports/ up to date, `check` holds all of it against the fake, and `real` against real servers.
reports action *arguments: build
    dev/scripts/reports "$1" {{ quote(reapply) }} "${@:2}"

# Real clients against `serve --controllers`, and the example controller against a real server.
controllers: build
    dev/scripts/test-controllers {{ quote(reapply) }}

# The example operator's envtest suites on the fake and on the real pair, each timed.
envtest runs="1": build
    dev/scripts/envtest-suite {{ quote(reapply) }} {{ quote(runs) }}

# The findings of `check` on public upgrades, against real tools on a real server: all, or such as `just confirm helm gateway-api`.
confirm *names: build
    if [ -d "${PUBLIC_MANIFESTS:-}/upgrades" ]; then \
      PATH="$(dirname "$(dev/scripts/kube-tool helm 3.19.0)"):$PATH" \
        dev/scripts/real-apiserver with 1.34.3 dev/scripts/confirm-upgrades {{ quote(reapply) }} "$@"; \
    else echo "confirm: left out, since PUBLIC_MANIFESTS is not set"; fi

# `check` on charts and overlays, with the real Helm 3 and 4 and kustomize.
charts:
    HELM3="$(dev/scripts/kube-tool helm 3.19.0)" HELM4="$(dev/scripts/kube-tool helm 4.2.0)" \
      KUSTOMIZE="$(dev/scripts/kube-tool kustomize 5.8.1)" KUBECTL="$(dev/scripts/kube-tool kubectl 1.34.3)" \
      cargo test --workspace --test cli -- --ignored --test-threads=6 charts:: overlays::

# Generated overlays, by the built-in renderer and by the real kustomize.
overlays count="100" seed="1": build
    dev/scripts/compare-overlays {{ quote(reapply) }} {{ quote(count) }} {{ quote(seed) }}

# The example repository's pull requests with the real helm and kustomize, and overlays against Flux's recorded builds.
gitops: build
    PATH="$(dirname "$(dev/scripts/kube-tool helm 3.19.0)"):$(dirname "$(dev/scripts/kube-tool kustomize 5.8.1)"):$PATH"; \
      examples/gitops/try {{ quote(reapply) }} && cargo test --workspace --lib overlays_are_built_as_flux -- --ignored

# Records what Flux's Go module builds from the Kustomizations in the script.
record-flux-builds:
    dev/scripts/record-flux-builds

# Records what each real kubectl makes of the files in dev/scripts/manifest_files.py, or of those named.
record-manifest-files *names:
    dev/scripts/real-apiserver with 1.34.3 dev/scripts/record-manifest-files "$@"

# The pre-commit hook, with the real pre-commit.
hook: build
    dev/scripts/test-pre-commit {{ quote(reapply) }}

# The HTML report in headless Chromium.
browser: build
    dev/scripts/reports-in-browser {{ quote(reapply) }}

# Real clients against the fake, compared with their transcripts against the real server.
replay transcripts="dev/transcripts/*": build
    dev/scripts/replay check {{ quote(quote(reapply) + " serve") }} {{ transcripts }}

# Upstream's protobuf fixtures, decoded and compared with their JSON.
fixtures:
    if [ -d "${PUBLIC_MANIFESTS:-}/api-fixtures-1.34" ]; then \
      API_FIXTURES="$(realpath "$PUBLIC_MANIFESTS/api-fixtures-1.34")" cargo test --workspace --lib each_protobuf_fixture -- --ignored; \
    else echo "fixtures: left out, since PUBLIC_MANIFESTS is not set"; fi

# Generated requests to the fake and a real server, such as `just differential 1.21.2 --requests 5000`.
differential version="1.34.3" *arguments="--requests=20000":
    cargo build --workspace --all-targets
    shift; dev/scripts/real-apiserver with {{ quote(version) }} sh -c \
      'exec target/debug/differential --kubeconfig "$REAL/kubeconfig" --kubernetes "${0%.*}" "$@"' {{ quote(version) }} "$@"

# Writes the profile of a Kubernetes release, such as `just profile 1.35.0`.
profile version:
    cargo build -p profile-gen
    dev/scripts/real-apiserver with "$1" sh -c \
      'exec target/debug/profile-gen "$REAL/bin/kube-apiserver" "$REAL/kubeconfig" model/profiles'

# Speed and memory, beside a real server.
bench:
    cargo build --profile dist --locked --workspace --bin bench --bin reapply
    target/dist/bench --reapply {{ quote(if given == "" { "target/dist/reapply" } else { given }) }}

# Fuzzes each target, or one, for some seconds. The parsers have no unsafe code, so no sanitizer is needed.
fuzz seconds="60" targets=`ls dev/fuzz/fuzz_targets | sed 's/.rs$//' | xargs`:
    for target in $2; do \
      mkdir -p "dev/fuzz/corpus/$target"; cp -R "dev/fuzz/seeds/$target" dev/fuzz/corpus 2>/dev/null; \
      cargo fuzz run --fuzz-dir dev/fuzz --sanitizer none --debug-assertions "$target" -- -max_total_time="$1" -timeout=10 || exit; \
    done

[private]
build:
    @{{ if given == "" { "cargo build --release --locked --workspace --bin reapply && cargo build --locked --workspace --bin kube-apply" } else { "true" } }}
