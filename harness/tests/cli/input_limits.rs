//! Input that would never end, or would fill the memory.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::sandbox::{PASSES, Ran, SETTINGS, Sandbox};

const TOO_LARGE: &str = "larger than the limit of 64 MiB";

fn make_pipe(sandbox: &Sandbox, name: &str) {
    assert!(Command::new("mkfifo").arg(sandbox.path(name)).status().unwrap().success());
}

#[test]
fn every_reader_refuses_an_endless_file() {
    let sandbox = Sandbox::new();
    sandbox.write("case.yaml", PASSES).write("names.yaml", "steps: [{apply: endless.json, expect: created}]");
    symlink("/dev/zero", sandbox.path("endless.json")).unwrap();
    for arguments in [
        "run endless.json",
        "run names.yaml",
        "run case.yaml --tool endless.json",
        "run case.yaml --baseline endless.json",
        "run case.yaml --server endless.json",
        "report endless.json",
        "check settings.yaml endless.json",
        "check settings.yaml settings.yaml --crds endless.json",
        "hunt --tool client-side --from endless.json",
        "serve --kubeconfig config --load endless.json -- true",
    ] {
        sandbox.reapply(arguments).exits(2).says("endless.json").says(TOO_LARGE);
    }
    let endless = File::open("/dev/zero").unwrap();
    Ran::of(sandbox.command("check - settings.yaml").stdin(endless)).exits(2).says("standard input").says(TOO_LARGE);
}

#[test]
fn the_files_of_a_folder_share_one_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("all/a.yaml", SETTINGS);
    File::create(sandbox.path("all/b.yaml")).unwrap().set_len(64 << 20).unwrap();
    sandbox.reapply("check all settings.yaml").exits(2).says(&format!("all: it is {TOO_LARGE}"));
}

#[test]
fn aliases_cannot_multiply_a_small_file() {
    let ten = |item: &str| [item; 10].join(", ");
    let levels: String = (1..10).map(|it| format!("l{it}: &l{it} [{}]\n", ten(&format!("*l{}", it - 1)))).collect();
    let sandbox = Sandbox::new();
    sandbox.write("deep.yaml", format!("{SETTINGS}l0: &l0 x\n{levels}"));
    for arguments in ["check deep.yaml settings.yaml", "run deep.yaml", "run --tool deep.yaml"] {
        sandbox.reapply(arguments).exits(2).says("excessive aliasing");
    }
    // Each of these documents is within the limit.
    let long = format!("---\n{SETTINGS}a: &a {}\nb: [{}]\n", "x".repeat(20_000), ["*a"; 900].join(", "));
    sandbox.write("long.yaml", long.repeat(2)).write("all/a.yaml", &long).write("all/b.yaml", &long);
    sandbox.reapply("check long.yaml settings.yaml").exits(2).says("long.yaml:14: aliases pass the limit of 32 MiB");
    sandbox.reapply("check all settings.yaml").exits(2).says("b.yaml:7: aliases pass the limit of 32 MiB");
    let wide = format!("---\n{SETTINGS}a: &a [{}]\nb: [{}]\n", ["x"; 4000].join(","), ["*a"; 90].join(","));
    sandbox.write("wide.yaml", wide.repeat(12));
    sandbox.reapply("check wide.yaml settings.yaml").exits(2).says("limit of 4000000 keys and values");
}

#[test]
fn folders_that_link_to_each_other_are_searched_once() {
    let sandbox = Sandbox::new();
    for (from, to) in (0..16).flat_map(|from| (0..16).map(move |to| (from, to))) {
        fs::create_dir_all(sandbox.path(&format!("all/{from}"))).unwrap();
        symlink(format!("../{to}"), sandbox.path(&format!("all/{from}/{to}"))).unwrap();
    }
    sandbox.write("all/7/settings.yaml", SETTINGS).reapply("check all all").exits(0);
    sandbox.write("all/7/case.yaml", PASSES).reapply("run all --tool client-side --report out.json").exits(0);
    assert_eq!(sandbox.results("out.json"), ["case client-side passed"]);
}

#[test]
fn in_a_folder_only_regular_files_are_opened() {
    let sandbox = Sandbox::new();
    for folder in ["pipe", "socket", "device", "other"] {
        sandbox.write(&format!("{folder}/settings.yaml"), SETTINGS);
    }
    make_pipe(&sandbox, "pipe/x.yaml");
    let _listener = UnixListener::bind(sandbox.path("socket/x.yaml")).unwrap();
    symlink("/dev/zero", sandbox.path("device/x.yaml")).unwrap();
    for folder in ["pipe", "socket", "device"] {
        for arguments in [format!("check {folder} settings.yaml"), format!("run {folder}")] {
            sandbox.reapply(&arguments).exits(2).says("x.yaml: it is a pipe, a socket or a device");
        }
    }
    make_pipe(&sandbox, "other/kustomization");
    symlink("nothing", sandbox.path("other/.#settings.yaml")).unwrap();
    sandbox.reapply("check other other").exits(0);

    make_pipe(&sandbox, "other/kustomization.yaml");
    let scenario = "steps: [{render: other}, {assert: {object: cm/settings, gone: false}}]";
    sandbox.play(scenario, "client-side").exits(2).says("only regular files");
}

#[test]
fn a_pipe_that_is_named_outright_is_read() {
    let sandbox = Sandbox::new();
    make_pipe(&sandbox, "pipe");
    let pipe = sandbox.path("pipe");
    let writer = std::thread::spawn(move || fs::write(pipe, SETTINGS));
    sandbox.reapply("check settings.yaml pipe").exits(0);
    writer.join().unwrap().unwrap();
}
