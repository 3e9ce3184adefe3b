# Build the program first: cargo build -p reapply-examples
name: kube-apply
apply: [../target/debug/kube-apply, "{dir}"]
version: [../target/debug/kube-apply, --version]
